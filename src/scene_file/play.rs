//! Reads rules, input and spawners.

use super::fields::{Fields, span_of};
use super::fixtures::select_shapes;
use super::layer::kind;
use crate::diagnostic::Diagnostic;
use crate::geometry::Point;
use crate::geometry::hit::Edges;
use crate::scene::{HitTest, Input, Rule, Scene, Spawner};

pub fn read(top: &Fields, scene: &mut Scene) {
    scene.rules = top
        .tables("rule")
        .iter()
        .filter_map(|fields| rule(fields, scene))
        .collect();
    scene.inputs = top
        .tables("input")
        .iter()
        .filter_map(|fields| input(fields, scene))
        .collect();
    scene.spawners = top
        .tables("spawn")
        .iter()
        .filter_map(|fields| spawner(fields, scene))
        .collect();
}

fn rule(fields: &Fields, scene: &Scene) -> Option<Rule> {
    fields.require(&["when", "then"]);
    let test = fields.word("test").unwrap_or(HitTest::Contact);
    let edges = fields.word("edges").unwrap_or(Edges::Inclusive);
    let (inset, then) = (fields.flag("inset").unwrap_or(true), fields.word("then"));
    let names = fields.two_in("when", fields.value("when")?, "two names")?;
    let [a, b] = names.map(|name| select_shapes(fields, "when", name, scene));
    Some(Rule {
        when: [a?, b?],
        test,
        edges,
        inset,
        then: then?,
    })
}

fn input(fields: &Fields, scene: &Scene) -> Option<Input> {
    fields.require(&["key", "body"]);
    if !["velocity", "velocity_x", "velocity_y", "spawn"]
        .iter()
        .any(|key| fields.attempts(key))
    {
        let problem = Diagnostic::new("this [[input]] does nothing");
        fields.report(
            problem
                .hint("add a `velocity`, `velocity_x`, `velocity_y` or `spawn`")
                .at(fields.span),
        );
    }
    let keys = fields.list("key").into_iter().filter_map(|value| {
        let key = Input::key(fields.text_in("key", value)?);
        key.map_err(|problem| fields.report(problem.at(span_of(value))))
            .ok()
    });
    let keys = keys.collect();
    let both = fields.pair("velocity");
    let velocity = [(0, "velocity_x"), (1, "velocity_y")].map(|(axis, key)| {
        fields.one_of(&["velocity", key]);
        fields.number(key).or(both.map(|velocity| velocity[axis]))
    });
    let steps = fields
        .list("press")
        .into_iter()
        .filter_map(|step| fields.whole_in("press", step));
    Some(Input {
        keys,
        velocity,
        spawn: kind(fields, "spawn", scene),
        hold: fields.flag("hold").unwrap_or(false),
        press: steps.map(|step| step as u64).collect(),
        target: select_shapes(fields, "body", fields.value("body")?, scene)?,
    })
}

fn spawner(fields: &Fields, scene: &Scene) -> Option<Spawner> {
    fields.require(&["kind", "every"]);
    let (kind, every) = (kind(fields, "kind", scene), fields.number("every"));
    Some(Spawner {
        start: fields.number("start").unwrap_or(0.0),
        seed: fields.whole("seed").unwrap_or(0) as u64,
        drift: fields.pair("drift").unwrap_or_default(),
        within: fields.pair("within"),
        position: fields
            .pair("position")
            .map_or(scene.defs[kind?].motion.position, Point::from),
        kind: kind?,
        every: every?,
    })
}
