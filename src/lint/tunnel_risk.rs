//! A body moves so far in one step that it can miss something on its path.

use std::collections::HashSet;

use parry2d::partitioning::{Bvh, BvhBuildStrategy};

use super::Found;
use super::survey::Survey;
use crate::diagnostic::Diagnostic;
use crate::filter::{Verdict, judge};
use crate::geometry::hit::{Edges, swept};
use crate::geometry::{Bounds, Point, Pose, Vector, pose};
use crate::scene::{BodyId, DefId, HitTest, Lint, Piece, STEP, Scene};
use crate::text::number;

/// A path is followed in straight legs of this many seconds, for at most this many.
const LEG: f64 = 0.125;
const LEGS: usize = 80;
const MOST_FINDINGS: usize = 20;

/// A shape where it starts, and how it moves if nothing is in its way.
struct Flight {
    piece: Piece,
    def: DefId,
    shape: usize,
    pose: Pose,
    bounds: Bounds,
    velocity: Vector,
    pull: Vector,
}

struct Obstacles<'a> {
    flights: Vec<&'a Flight>,
    tree: Bvh,
}

impl<'a> Obstacles<'a> {
    fn new(flights: Vec<&'a Flight>) -> Self {
        let boxes: Vec<_> = flights
            .iter()
            .map(|flight| flight.bounds.to_parry())
            .collect();
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
        Self { flights, tree }
    }
}

fn flights(scene: &Scene) -> Vec<Flight> {
    let placed = scene
        .bodies
        .iter()
        .enumerate()
        .map(|(id, body)| (body.def, Some(id), body.position));
    let timed = scene
        .spawners
        .iter()
        .map(|spawner| (spawner.kind, None, spawner.position));
    let fired = scene.inputs.iter().filter_map(|input| {
        let (kind, shooter) = (input.spawn?, scene.units(&input.target).first()?.def()?);
        Some((
            kind,
            None,
            scene.defs[shooter].motion.position + scene.defs[kind].motion.position.coords,
        ))
    });
    let shapes = |(id, body, position): (DefId, Option<BodyId>, Point)| {
        let def = &scene.defs[id];
        def.shapes.iter().enumerate().map(move |(at, shape)| {
            let pose = pose(position, def.motion.angle) * shape.offset;
            Flight {
                piece: Piece::Shape {
                    def: id,
                    shape: at,
                    body,
                },
                def: id,
                shape: at,
                pose,
                bounds: shape.geometry.bounds(&pose),
                velocity: if def.side(at).is_static() {
                    Vector::zeros()
                } else {
                    def.motion.velocity
                },
                pull: def.pull(&scene.world),
            }
        })
    };
    placed.chain(timed).chain(fired).flat_map(shapes).collect()
}

pub fn check(survey: &Survey) -> Vec<Found> {
    let scene = survey.scene;
    let dt = scene
        .world
        .hitches
        .keys()
        .map(|&step| scene.world.dt(step))
        .fold(scene.world.dt(0), f64::max);
    let flights = flights(scene);
    let is_fast = |flight: &Flight| flight.velocity.norm() * dt > flight.bounds.size().min();
    let anything = flights
        .iter()
        .any(is_fast)
        .then(|| Obstacles::new(flights.iter().collect()));
    // Bodies that merely fall do so together, and can only jump what stays behind.
    let fixed = Obstacles::new(
        flights
            .iter()
            .filter(|flight| flight.pull == Vector::zeros())
            .collect(),
    );
    let mut reported = HashSet::new();
    let movers = flights
        .iter()
        .filter(|flight| (flight.velocity.amax() + flight.pull.amax()) > 0.0);
    let found = movers
        .filter(|mover| !survey.allows(mover.piece, Lint::TunnelRisk))
        .filter_map(|mover| {
            let obstacles = anything
                .as_ref()
                .filter(|_| is_fast(mover))
                .unwrap_or(&fixed);
            let (obstacle, problem) = follow(survey, mover, obstacles, dt)?;
            let [a, b] = [mover.def, obstacle].map(|def| scene.defs[def].kind.unwrap_or(def));
            reported
                .insert([a.min(b), a.max(b)])
                .then_some((Some(mover.def), problem))
        });
    found.take(MOST_FINDINGS).collect()
}

/// The first obstacle on the mover's path that it may miss, unless another stops it before.
fn follow(
    survey: &Survey,
    mover: &Flight,
    obstacles: &Obstacles,
    dt: f64,
) -> Option<(DefId, Diagnostic)> {
    let scene = survey.scene;
    let shift = |time: f64| mover.velocity * time + mover.pull * (time * time / 2.0);
    for start in (0..LEGS).map(|leg| leg as f64 * LEG) {
        let (from, motion) = (
            mover.bounds.moved(shift(start)),
            shift(start + LEG) - shift(start),
        );
        let reach = from.union(from.moved(motion)).to_parry();
        let near = obstacles
            .tree
            .intersect_aabb(&reach)
            .map(|leaf| obstacles.flights[leaf as usize]);
        let ahead = near.filter(|other| !other.bounds.overlaps(&mover.bounds));
        let mut met: Vec<_> = ahead
            .filter_map(|other| Some((swept(&from, motion, &other.bounds, Edges::Strict)?, other)))
            .collect();
        met.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (fraction, other) in met {
            let sides = [mover, other].map(|flight| scene.side(flight.piece));
            let ruling = judge(
                survey.engine,
                &sides[0],
                &sides[1],
                scene.link(mover.piece.body(), other.piece.body()),
            );
            let mut rules = scene
                .rules
                .iter()
                .filter(|rule| ruling.bits_agree() && rule.tests(scene, [mover.piece, other.piece]))
                .peekable();
            let ruled = rules.peek().is_some();
            let sensor = sides.iter().any(|side| side.is_sensor());
            let bullet = scene.defs[mover.def].motion.bullet;
            let sweeps =
                scene.world.ccd && sides[0].is_dynamic() && (sides[1].is_static() || bullet);
            let character = survey.engine.profile().stops_kinematic
                && !sides[0].is_dynamic()
                && !sides[1].is_dynamic();
            let blocks = !sensor && ruling.verdict >= Verdict::OneWay;
            if blocks && (sweeps || character) {
                return None;
            }
            let sensed = sweeps && sensor && survey.engine.profile().sweeps_sensors;
            let covered = match ruled {
                true => rules.any(|rule| {
                    rule.test == HitTest::Swept || (rule.test == HitTest::Contact && sensed)
                }),
                false => sensed || !ruling.meets(),
            };
            if covered || survey.allows(other.piece, Lint::TunnelRisk) {
                continue;
            }
            let time = start + fraction * LEG;
            let velocity = mover.velocity + mover.pull * time - other.velocity - other.pull * time;
            match risk(scene, [mover, other], velocity, dt, ruled) {
                Some(problem) => {
                    return Some((
                        other.def,
                        problem.fix(cure(scene, ruled, sensor, sides[0].is_dynamic(), dt)),
                    ));
                }
                None if blocks => return None,
                None => {}
            }
        }
    }
    None
}

/// How far a shape extends along `direction`, across its own thinner way if it is met aslant.
fn thickness(scene: &Scene, flight: &Flight, direction: Vector, inset: bool) -> f64 {
    let shape = &scene.defs[flight.def].shapes[flight.shape];
    if matches!(shape.geometry, crate::geometry::Geometry::Chain(_)) {
        return 0.0;
    }
    let size = shape
        .geometry
        .local_bounds()
        .grown(if inset { -shape.inset } else { 0.0 })
        .size();
    let along = flight.pose.inverse_transform_vector(&direction).abs();
    (0..2)
        .filter(|&axis| along[axis] > 1e-9)
        .map(|axis| size[axis] / along[axis])
        .fold(size.norm(), f64::min)
}

fn risk(
    scene: &Scene,
    [mover, other]: [&Flight; 2],
    velocity: Vector,
    dt: f64,
    ruled: bool,
) -> Option<Diagnostic> {
    let direction = velocity.try_normalize(1e-9)?;
    let [length, depth] = [mover, other].map(|flight| thickness(scene, flight, direction, ruled));
    let distance = velocity.norm() * dt;
    (distance > length + depth + 1e-6).then(|| {
        let step = if (dt - STEP).abs() < 1e-6 { "a step".to_owned() } else { format!("a step of {} s", (dt * 1e4).round() / 1e4) };
        let [a, b] = [mover, other].map(|flight| scene.piece_name(flight.piece));
        let message = format!(
            "{a} moves {} px in {step}, and {b} is {} px thick: with {a}'s own {} px, a hit can be missed from {} px/s",
            number(distance), number(depth), number(length), number((length + depth) / dt),
        );
        Diagnostic::new(message).at(scene.span(mover.piece))
    })
}

fn cure(scene: &Scene, ruled: bool, sensor: bool, dynamic: bool, dt: f64) -> String {
    let cure = match () {
        () if ruled => "give the rule `test = \"swept\"`",
        () if sensor => {
            "continuous collision does not cover sensors, even with `bullet = true`: use a ray or a swept [[rule]]"
        }
        () if !dynamic => {
            "continuous collision does not cover kinematic bodies: use a swept [[rule]]"
        }
        () if !scene.world.ccd => "turn `ccd` on in [world]",
        () => "set `bullet = true` on it",
    };
    let clamp = if dt > STEP + 1e-6 {
        ", or clamp the step with `max_dt`"
    } else {
        ""
    };
    format!("{cure}{clamp}")
}
