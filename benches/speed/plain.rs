//! What a Rapier user would write by hand, with maskbox's settings. Prints the mean height.

use rapier2d::prelude::*;

/// Rapier has no groups, so many of them need a hook.
struct NotOwnGroup;

impl PhysicsHooks for NotOwnGroup {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let [a, b] = [pair.collider1, pair.collider2].map(|at| pair.colliders[at].user_data);
        (a != b).then_some(SolverFlags::COMPUTE_RIGID_IMPULSES)
    }
}

pub fn run(file: &str, steps: u32) {
    let text = std::fs::read_to_string(file).expect("a workload");
    let numbers: Vec<f32> = text
        .split_whitespace()
        .map(|word| word.parse().expect("a number"))
        .collect();
    let lines = numbers.as_chunks::<8>().0;
    let many_groups = lines.iter().any(|line| line[7] < -1.0);
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::new(0.0, 627.84);
    world.integration_parameters.length_unit = 64.0;
    let mut handles = Vec::new();
    for &[what, x, y, width, height, category, mask, group] in lines {
        let at = Vector::new(x, y);
        if what == 2.0 {
            let [a, b]: [RigidBodyHandle; 2] =
                [width, height].map(|number| handles[number as usize]);
            let [first, second] = [a, b].map(|body| at - world.bodies[body].translation());
            let pin = RevoluteJointBuilder::new()
                .local_anchor1(first)
                .local_anchor2(second)
                .contacts_enabled(false);
            world.insert_impulse_joint(a, b, pin);
            continue;
        }
        // One negative group is best written as a mask without its own category.
        let mask = if group < 0.0 && !many_groups {
            mask as u32 & !(category as u32)
        } else {
            mask as u32
        };
        let groups = InteractionGroups::new(
            (category as u32).into(),
            mask.into(),
            InteractionTestMode::And,
        );
        let hooks = if group < 0.0 && many_groups {
            ActiveHooks::FILTER_CONTACT_PAIRS
        } else {
            ActiveHooks::empty()
        };
        let collider = ColliderBuilder::cuboid(width / 2.0, height / 2.0)
            .density(1.0 / 4096.0)
            .friction(0.2);
        let collider = collider
            .collision_groups(groups)
            .active_hooks(hooks)
            .user_data(-group as u128);
        let body = if what == 1.0 {
            RigidBodyBuilder::dynamic()
        } else {
            RigidBodyBuilder::fixed()
        };
        handles.push(world.insert(body.translation(at), collider).0);
    }
    // maskbox finds the first pairs before its first step, so this does too.
    for step in 0..=steps {
        world.integration_parameters.dt = if step == 0 { 0.0 } else { 1.0 / 60.0 };
        world.step_with_events(&NotOwnGroup, &());
    }
    let heights: Vec<f64> = world
        .bodies
        .iter()
        .filter(|(_, body)| body.is_dynamic())
        .map(|(_, body)| body.translation().y.into())
        .collect();
    println!("{}", heights.iter().sum::<f64>() / heights.len() as f64);
}
