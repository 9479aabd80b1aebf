//! Turns kind, body and shape tables into bodies, by letting each inherit from the next.

use std::collections::HashMap;

use super::MAX_SHAPES;
use super::fields::Fields;
use super::filters::{Reader, Written, ignored};
use super::keys::PLACE;
use super::layer::{Grid, Layer, sample_geometry};
use super::sprites::Sprites;
use crate::diagnostic::{Diagnostic, Span};
use crate::filter::BodyType;
use crate::geometry::{Point, Vector, pose};
use crate::scene::{
    Body, Def, DefId, Lint, Material, Motion, Owner, Scene, Setting, Shape, Unused,
};

/// Tables in order of precedence.
struct Chain<'a>(Vec<&'a Layer<'a>>);

impl<'a> Chain<'a> {
    fn first<T>(&self, pick: impl Fn(&'a Layer<'a>) -> Option<T>) -> Option<T> {
        self.0.iter().copied().find_map(pick)
    }

    /// Reads `key` from every table, so that a bad value is reported even if it is overridden.
    fn get<T>(&self, key: &str, read: fn(&Fields<'a>, &str) -> Option<T>) -> Option<T> {
        let values = self.0.iter().map(|layer| read(&layer.fields, key));
        values.fold(None, Option::or)
    }
}

pub fn read(top: &Fields, reader: &Reader, sprites: &Sprites, scene: &mut Scene) {
    let (names, kinds): (Vec<&str>, Vec<Fields>) = top.named("kind").into_iter().unzip();
    scene.kinds = names
        .iter()
        .enumerate()
        .map(|(id, name)| (name.to_string(), id))
        .collect();
    let kinds = kinds.into_iter().enumerate();
    let kinds: Vec<Layer> = kinds
        .map(|(id, fields)| Layer::read(fields, Owner::Def(id), reader, sprites, scene))
        .collect();
    for (id, kind) in kinds.iter().enumerate() {
        let def = resolve(
            names[id].to_owned(),
            Some(id),
            &Chain(vec![kind]),
            &kinds,
            scene,
        );
        scene.defs.push(def);
    }

    let mut shapes = 0.0;
    for (number, fields) in top.tables("body").into_iter().enumerate() {
        let id = scene.defs.len();
        let table = Layer::read(fields, Owner::Def(id), reader, sprites, scene);
        let chain = Chain(
            [Some(&table), table.kind.map(|kind| &kinds[kind])]
                .into_iter()
                .flatten()
                .collect(),
        );
        let name = table
            .name
            .map_or_else(|| format!("body{}", number + 1), str::to_owned);
        let mut def = resolve(name, table.kind, &chain, &kinds, scene);
        let mut grid = chain.first(|layer| layer.grid);
        let before = shapes;
        shapes += grid.map_or(1.0, |grid| grid.count.product()) * def.shapes.len() as f64;
        if shapes > MAX_SHAPES as f64 {
            if before <= MAX_SHAPES as f64 {
                let message =
                    format!("this brings the scene to {shapes} shapes; the limit is {MAX_SHAPES}");
                let span = grid.map_or(def.span, |grid| grid.span);
                top.report(
                    Diagnostic::new(message)
                        .hint("use fewer bodies or copies")
                        .at(span),
                );
            }
            def.shapes.truncate(1);
            grid = None;
        }
        place(top, &mut def, grid, scene);
        if let Some(&first) = scene.tables.get(&def.name) {
            top.report(duplicate(
                "bodies",
                &def.name,
                def.span,
                scene.defs[first].span,
            ));
        }
        scene.tables.entry(def.name.clone()).or_insert(id);
        scene.defs.push(def);
    }
    for def in &scene.defs[scene.table_ids()] {
        if let Some(copy) = scene.copy_named(&def.name) {
            top.report(duplicate(
                "bodies",
                &def.name,
                def.span,
                scene.defs[scene.bodies[copy].def].span,
            ));
        }
    }
}

pub fn duplicate(things: &str, name: &str, span: Span, first: Span) -> Diagnostic {
    let problem = Diagnostic::new(format!("two {things} are named `{name}`"));
    problem
        .hint("give each a name of its own")
        .at(span)
        .at(first)
}

fn place(top: &Fields, def: &mut Def, grid: Option<Grid>, scene: &mut Scene) {
    let (count, pitch) = grid.map_or((Vector::repeat(1.0), Vector::zeros()), |grid| {
        (grid.count, grid.pitch)
    });
    let (start, id) = (scene.bodies.len(), scene.defs.len());
    for (x, y) in (0..count.y as usize).flat_map(|y| (0..count.x as usize).map(move |x| (x, y))) {
        let position = def.motion.position + pitch.component_mul(&Vector::new(x as f64, y as f64));
        scene.bodies.push(Body { def: id, position });
    }
    def.bodies = start..scene.bodies.len();
    def.is_grid = grid.is_some();
    let reach = scene.bodies[def.bodies.end - 1].position.coords.amax();
    if let Some(grid) = grid.filter(|_| reach > PLACE.1) {
        let message = format!(
            "this grid reaches {reach} px from the origin; the limit is {}",
            PLACE.1
        );
        top.report(
            Diagnostic::new(message)
                .hint("use a smaller pitch or count")
                .at(grid.span),
        );
    }
}

fn resolve(
    name: String,
    kind: Option<DefId>,
    chain: &Chain,
    kinds: &[Layer],
    scene: &mut Scene,
) -> Def {
    let table = chain.0[0];
    let has_shapes = |layer: &Layer| layer.geometry.is_some() || !layer.shapes.is_empty();
    let listed = chain
        .first(|layer| has_shapes(layer).then_some(&layer.shapes[..]))
        .unwrap_or(&[]);
    let mut shapes: Vec<Shape> = Vec::with_capacity(listed.len().max(1));
    let mut names = HashMap::new();
    for (at, layer) in listed.iter().enumerate() {
        let mut shape = resolve_shape(Some(layer), chain, kinds, scene);
        shape.name = layer
            .name
            .map_or_else(|| (at + 1).to_string(), str::to_owned);
        if let Some(first) = names.insert(shape.name.clone(), shape.span) {
            table
                .fields
                .report(duplicate("shapes", &shape.name, shape.span, first));
        }
        shapes.push(shape);
    }
    if listed.is_empty() {
        shapes.push(resolve_shape(None, chain, kinds, scene));
    }
    note_unused(table, kinds, scene);
    Def {
        name,
        kind,
        span: table.fields.value_span("name"),
        allow: chain
            .0
            .iter()
            .flat_map(|layer| layer.allow.clone())
            .collect(),
        body_type: chain
            .first(|layer| layer.body_type)
            .unwrap_or(Setting::default(BodyType::Dynamic)),
        motion: Motion {
            position: chain
                .get("position", Fields::pair)
                .unwrap_or_default()
                .into(),
            angle: chain.get("angle", Fields::number).unwrap_or(0.0),
            velocity: chain.get("velocity", Fields::pair).unwrap_or_default(),
            angular_velocity: chain.get("angular_velocity", Fields::number).unwrap_or(0.0),
            mass: chain.get("mass", Fields::number),
            fixed_rotation: chain.get("fixed_rotation", Fields::flag).unwrap_or(false),
            gravity_scale: chain.get("gravity_scale", Fields::number).unwrap_or(1.0),
            bullet: chain.get("bullet", Fields::flag).unwrap_or(false),
        },
        shapes,
        bodies: 0..0,
        is_grid: false,
    }
}

fn resolve_shape(own: Option<&Layer>, body: &Chain, kinds: &[Layer], scene: &Scene) -> Shape {
    let own_kind = own.and_then(|layer| layer.kind);
    let nearest = [own, own_kind.map(|kind| &kinds[kind])]
        .into_iter()
        .flatten();
    let chain = Chain(nearest.chain(body.0.iter().copied()).collect());
    let fields = &chain.0[0].fields;
    if own_kind.is_some_and(|kind| !kinds[kind].shapes.is_empty()) {
        let problem =
            Diagnostic::new("this kind has shapes of its own, so it cannot be one shape's kind");
        fields.refuse("kind", problem.hint("give the kind to a body instead"));
    }
    let geometry = chain
        .first(|layer| layer.geometry.as_ref())
        .map(|(geometry, _)| geometry.clone());
    let is_body = body.0[0].owner.def() >= Some(scene.kinds.len());
    if geometry.is_none() && is_body && !chain.0.iter().any(|layer| layer.is_excused()) {
        let what = if own.is_some() {
            "shape has no geometry"
        } else {
            "body has no shape"
        };
        let fix = "add `rect = [w, h]`, `circle = r`, `capsule`, `polygon` or `chain`";
        fields.report(
            Diagnostic::new(format!("this {what}"))
                .hint(fix)
                .at(fields.span),
        );
    }
    let filtering = if scene.engine().profile().filters_per_shape {
        &chain.0
    } else {
        &body.0
    };
    let filter = filtering
        .iter()
        .fold(Written::default(), |all, layer| all.or(layer.filter));
    let offset = Point::from(chain.get("offset", Fields::pair).unwrap_or_default());
    Shape {
        name: "1".to_owned(),
        table: own.map(|layer| layer.owner),
        own_kind,
        span: fields.value_span("name"),
        geometry: geometry.unwrap_or_else(sample_geometry),
        offset: pose(
            offset,
            own.and_then(|layer| layer.fields.number("angle"))
                .unwrap_or(0.0),
        ),
        bits: filter.with_defaults(scene.engine()),
        sensor: chain
            .first(|layer| layer.sensor)
            .unwrap_or(Setting::default(false)),
        material: Material {
            density: chain.get("density", Fields::number).unwrap_or(1.0),
            friction: chain.get("friction", Fields::number).unwrap_or(0.2),
            restitution: chain.get("restitution", Fields::number).unwrap_or(0.0),
        },
        inset: chain.get("inset", Fields::number).unwrap_or(0.0),
        sprite: chain.first(|layer| layer.sprite.clone()),
    }
}

fn note_unused(table: &Layer, kinds: &[Layer], scene: &mut Scene) {
    let def = table.owner.def();
    let kind_of = |shape: &Layer| shape.kind.map(|kind| &kinds[kind]);
    let has_own = |shape: &Layer| {
        shape.geometry.is_some() || kind_of(shape).is_some_and(|kind| kind.geometry.is_some())
    };
    if let Some((_, span)) = table.geometry
        && !table.shapes.is_empty()
        && table.shapes.iter().all(has_own)
    {
        let problem =
            Diagnostic::new("no shape has this geometry: each [[body.shape]] has its own")
                .hint("move it into a [[body.shape]] of its own, or remove it");
        let (lint, problem) = (Lint::ShadowedGeometry, problem.at(span));
        scene.unused.push(Unused { lint, def, problem });
    }
    let engine = scene.engine();
    for shape in table
        .shapes
        .iter()
        .filter(|_| !engine.profile().filters_per_shape)
    {
        let spans = |filter: Written| {
            let bits = [filter.category, filter.mask].map(|bits| bits?.span());
            bits.into_iter().chain([filter.real_group()]).flatten()
        };
        let by_kind = kind_of(shape).and_then(|kind| spans(kind.filter).next());
        for span in spans(shape.filter).chain(by_kind.map(|_| shape.fields.value_span("kind"))) {
            let message = format!(
                "{} filters whole bodies, so a shape's own filter does nothing",
                engine.title()
            );
            scene.unused.push(ignored(
                def,
                span,
                message,
                "set it on the body, or make the shape a body of its own",
            ));
        }
    }
}
