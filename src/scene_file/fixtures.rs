//! Reads joints, rays, changes and expectations: the tables that refer to bodies.

use std::collections::HashMap;

use toml_edit::Value;

use super::bodies::duplicate;
use super::fields::{Fields, span_of};
use super::filters::{Reader, ignored, setting};
use super::layer;
use crate::diagnostic::Diagnostic;
use crate::filter::Verdict;
use crate::geometry::Point;
use crate::scene::{BodyId, Change, Joint, JointType, Owner, Ray, Scene, Selector, Setting, Wish};
use crate::text::Word;

const MOST_RAYS: usize = 10_000;

pub fn read(top: &Fields, reader: &Reader, scene: &mut Scene) {
    let rays = top.tables("ray");
    if let Some(extra) = rays.get(MOST_RAYS) {
        let message = format!(
            "this scene has {} rays; the limit is {MOST_RAYS}",
            rays.len()
        );
        top.report(
            Diagnostic::new(message)
                .hint("use fewer rays")
                .at(extra.span),
        );
    }
    for fields in rays.iter().take(MOST_RAYS) {
        read_ray(fields, reader, scene);
    }
    let mut names = HashMap::new();
    for (at, fields) in top.tables("joint").into_iter().enumerate() {
        let Some(joint) = read_joint(&fields, at, scene) else {
            continue;
        };
        if let Some(first) = names.insert(joint.name.clone(), joint.span) {
            top.report(duplicate("joints", &joint.name, joint.span, first));
        }
        if let ([a, b], false) = (joint.between, joint.collide.value) {
            scene.held_apart.entry([a.min(b), a.max(b)]).or_insert(at);
        }
        scene.joints.push(joint);
    }
    for fields in top.tables("change") {
        read_change(&fields, reader, scene);
    }
    scene.changes.sort_by_key(|change| change.step);
    if let Some(expect) = top.table("expect") {
        read_expect(&expect, scene);
    }
}

fn select(fields: &Fields, key: &str, value: &Value, scene: &Scene) -> Option<Selector> {
    let name = fields
        .text_in(key, value)
        .filter(|_| !fields.has_given_up())?;
    scene
        .select(name)
        .map_err(|problem| fields.report(problem.at(span_of(value))))
        .ok()
}

/// Like `select`, for the keys that cannot name a ray.
pub fn select_shapes(fields: &Fields, key: &str, value: &Value, scene: &Scene) -> Option<Selector> {
    match select(fields, key, value, scene)? {
        selector if selector.ray.is_some() => {
            fields.wrong(key, span_of(value), "a body, a kind or a shape", "a ray")
        }
        selector => Some(selector),
    }
}

fn read_ray(fields: &Fields, reader: &Reader, scene: &mut Scene) {
    fields.require(&["from", "to"]);
    let (at, span, engine) = (scene.rays.len(), fields.value_span("name"), scene.engine());
    let name = layer::name(fields).map_or_else(|| format!("ray{}", at + 1), str::to_owned);
    let def = scene
        .tables
        .get(&name)
        .or(scene.kinds.get(&name))
        .map(|&def| scene.defs[def].span);
    if let Some(first) = def.or_else(|| Some(scene.rays.iter().find(|ray| ray.name == name)?.span))
    {
        fields.report(duplicate("things", &name, span, first));
    }
    let [from, to] = ["from", "to"].map(|key| fields.pair(key).map(Point::from));
    if from
        .zip(to)
        .is_some_and(|(from, to)| (from - to).norm() < 1e-3)
    {
        fields.refuse(
            "to",
            Diagnostic::new("this ray has no length").hint("move `to` away from `from`"),
        );
    }
    let written = reader.read(fields, Owner::Ray(at), &mut scene.unused);
    let profile = engine.profile();
    let category = written
        .category
        .and_then(|bits| bits.span())
        .filter(|_| !profile.ray_has_category);
    let group = written
        .real_group()
        .filter(|_| engine.has_groups() && !profile.ray_has_group);
    for (key, span) in [("category", category), ("group", group)] {
        let message = format!("a ray has no {key} in {}", engine.title());
        scene.unused.extend(
            span.map(|span| ignored(None, span, message, "remove it, and use the ray's mask")),
        );
    }
    scene.rays.push(Ray {
        name,
        from: from.unwrap_or_default(),
        to: to.unwrap_or_default(),
        bits: written.with_defaults(engine),
        span,
    });
}

fn one_body(fields: &Fields, value: &Value, scene: &Scene) -> Option<BodyId> {
    let selector = select(fields, "between", value, scene)?;
    let bodies = selector.table.map(|def| scene.defs[def].bodies.clone());
    let name = &selector.name;
    let (found, fix) = match bodies.filter(|_| selector.shape.is_none()) {
        Some(bodies) if selector.copy.is_some() || bodies.len() == 1 => {
            return selector.copy.or(Some(bodies.start));
        }
        Some(_) => ("a whole grid", format!("name one copy, such as `{name}#1`")),
        None if selector.shape.is_some() => ("a shape", "name the shape's body".to_owned()),
        None => ("not a body", "use the `name` of a [[body]]".to_owned()),
    };
    let problem = Diagnostic::new(format!("a joint holds two bodies, and `{name}` is {found}"));
    fields.report(problem.fix(fix).at(span_of(value)));
    None
}

fn read_joint(fields: &Fields, at: usize, scene: &Scene) -> Option<Joint> {
    fields.require(&["between"]);
    let name = layer::name(fields).map_or_else(|| format!("joint{}", at + 1), str::to_owned);
    let joint_type = fields.word("type").unwrap_or(JointType::Revolute);
    let collide = setting(fields, "collide", Owner::Joint(at), fields.flag("collide"));
    let anchors = anchors(fields, joint_type);
    let names = fields.two_in("between", fields.value("between")?, "two names")?;
    let [a, b] = names.map(|value| one_body(fields, value, scene));
    let between = [a?, b?];
    if a == b {
        fields.refuse(
            "between",
            Diagnostic::new("this joins a body to itself").hint("name two bodies"),
        );
    }
    let centres = between.map(|body| scene.bodies[body].position);
    let default = match joint_type {
        JointType::Distance | JointType::Other => centres,
        _ => [nalgebra::center(&centres[0], &centres[1]); 2],
    };
    Some(Joint {
        name,
        between,
        joint_type,
        anchors: anchors.unwrap_or(default),
        collide: collide.unwrap_or(Setting::default(scene.engine().profile().jointed_collide)),
        span: fields.value_span("name"),
    })
}

fn anchors(fields: &Fields, joint_type: JointType) -> Option<[Point; 2]> {
    let value = fields.value("anchor")?;
    let nested = value
        .as_array()
        .is_some_and(|list| list.iter().any(Value::is_array));
    let points = if nested {
        fields.points("anchor")?
    } else {
        vec![fields.pair("anchor")?.into()]
    };
    let (wanted, example) = match (joint_type, &points[..]) {
        (JointType::Distance | JointType::Other, &[a, b]) => return Some([a, b]),
        (JointType::Distance, _) => ("two anchors", "[[400, 100], [450, 200]]"),
        (_, &[only]) => return Some([only; 2]),
        _ => ("one anchor", "[400, 100]"),
    };
    let problem = Diagnostic::new(format!("a {joint_type} joint has {wanted}"));
    fields.refuse(
        "anchor",
        problem.fix(format!("write it like `anchor = {example}`")),
    );
    None
}

fn read_change(fields: &Fields, reader: &Reader, scene: &mut Scene) {
    fields.require(&["step", "body"]);
    let keys = ["category", "mask", "ignores", "group", "sensor"];
    if !keys.iter().any(|key| fields.attempts(key)) {
        let problem = Diagnostic::new("this [[change]] changes nothing");
        fields.report(
            problem
                .hint("add a `category`, `mask`, `group` or `sensor`")
                .at(fields.span),
        );
    }
    let mut written = reader.read(fields, Owner::Top, &mut scene.unused);
    let (step, sensor) = (fields.whole("step"), fields.flag("sensor"));
    let target = fields
        .value("body")
        .and_then(|value| select_shapes(fields, "body", value, scene));
    let Some((step, target)) = step.zip(target) else {
        return;
    };
    let filters = keys[..4].iter().any(|key| fields.has(key));
    if target.shape.is_some() && filters && !scene.engine().profile().filters_per_shape {
        written = Default::default();
        let message = format!(
            "{} filters whole bodies, so one shape's filter cannot change",
            scene.engine().title()
        );
        scene.unused.push(ignored(
            target.table,
            fields.value_span("body"),
            message,
            "name the body",
        ));
    }
    scene.changes.push(Change {
        step: step as u64,
        target,
        category: written.category.map(|bits| bits.value),
        mask: written.mask.map(|bits| bits.value),
        group: written.group.map(|group| group.value),
        sensor,
    });
}

fn read_expect(expect: &Fields, scene: &mut Scene) {
    scene.expect.others = expect
        .word("others")
        .map(|verdict| (verdict, expect.value_span("others")));
    for &verdict in Verdict::ALL {
        let key = verdict.word();
        let list = expect.list(key);
        if list.iter().any(|value| value.is_str()) {
            expect.wrong::<()>(key, expect.value_span(key), "a list of pairs", "bare names");
            continue;
        }
        for value in list {
            let names = expect.two_in(key, value, "pairs of two names");
            let pair = names.map(|names| names.map(|name| select(expect, key, name, scene)));
            if let Some([Some(a), Some(b)]) = pair {
                let (pair, span) = ([a, b], span_of(value));
                scene.expect.wishes.push(Wish {
                    pair,
                    verdict,
                    span,
                });
            }
        }
    }
    scene.expect.wishes.sort_by_key(|wish| wish.span);
}
