//! What one body, kind or shape table says, before anything is inherited.

use std::sync::Arc;

use super::fields::{Fields, tables_in};
use super::filters::{Reader, Written, ignored, setting};
use super::sprites::Sprites;
use crate::diagnostic::{Diagnostic, Span};
use crate::filter::BodyType;
use crate::geometry::{Geometry, Polygon, Sprite, Vector};
use crate::scene::{DefId, Lint, Owner, Scene, Setting};
use crate::text::{shorten, suggest};

const GEOMETRIES: [&str; 5] = ["rect", "circle", "capsule", "polygon", "chain"];
const MOST_POLYGON_POINTS: usize = 2_000;
const MOST_CHAIN_POINTS: usize = 100_000;

pub fn sample_geometry() -> Geometry {
    Geometry::Rect(Vector::repeat(40.0))
}

#[derive(Clone, Copy)]
pub struct Grid {
    pub count: Vector,
    pub pitch: Vector,
    pub span: Span,
}

pub struct Layer<'a> {
    pub fields: Fields<'a>,
    pub owner: Owner,
    pub name: Option<&'a str>,
    pub kind: Option<DefId>,
    /// Names a kind that does not exist, so whatever it lacks may be that kind's.
    pub orphan: bool,
    pub allow: Vec<Lint>,
    pub filter: Written,
    pub sensor: Option<Setting<bool>>,
    pub body_type: Option<Setting<BodyType>>,
    pub geometry: Option<(Geometry, Span)>,
    pub sprite: Option<Arc<Sprite>>,
    pub grid: Option<Grid>,
    pub shapes: Vec<Layer<'a>>,
}

pub fn name<'a>(fields: &Fields<'a>) -> Option<&'a str> {
    let name = fields.text("name")?;
    if name.is_empty() {
        fields.refuse(
            "name",
            Diagnostic::new("this name is empty").hint("fill it in, or remove the line"),
        );
    }
    Some(name)
}

pub fn kind(fields: &Fields, key: &str, scene: &Scene) -> Option<DefId> {
    let name = fields.text(key)?;
    let found = scene.kinds.get(name).copied();
    if found.is_none() && !fields.has_given_up() {
        let mut kinds: Vec<&str> = scene.kinds.keys().map(String::as_str).collect();
        kinds.sort_unstable();
        let name = shorten(name, 80);
        let problem = Diagnostic::new(format!("no kind is named `{name}`"));
        fields.refuse(
            key,
            problem
                .fix(format!("add a [kind.{name}] table"))
                .fix(suggest(&name, kinds)),
        );
    }
    found
}

impl<'a> Layer<'a> {
    pub fn read(
        fields: Fields<'a>,
        owner: Owner,
        reader: &Reader,
        sprites: &Sprites,
        scene: &mut Scene,
    ) -> Self {
        let def = owner.def().unwrap_or_default();
        let shapes = fields.tables("shape").into_iter().enumerate();
        let shapes = shapes
            .map(|(at, shape)| Self::read(shape, Owner::Shape(def, at), reader, sprites, scene));
        let shapes = shapes.collect();
        let kind = kind(&fields, "kind", scene);
        let mut body_type = setting(&fields, "type", owner, fields.word("type"));
        if let Some(written) = body_type
            .as_mut()
            .filter(|written| written.value == BodyType::Kinematic)
            && !scene.engine().profile().has_kinematic
        {
            written.value = BodyType::Static;
            let message = format!(
                "{} has no kinematic bodies, so this one is static",
                scene.engine().title()
            );
            let fix = "write `type = \"static\"`, and move it from your own code";
            scene
                .unused
                .push(ignored(Some(def), fields.value_span("type"), message, fix));
        }
        Self {
            name: name(&fields),
            orphan: kind.is_none() && fields.attempts("kind"),
            allow: fields.words("allow"),
            filter: reader.read(&fields, owner, &mut scene.unused),
            sensor: setting(&fields, "sensor", owner, fields.flag("sensor")),
            geometry: geometry(&fields),
            sprite: sprites.named_in(&fields),
            grid: fields.table("grid").and_then(|grid| read_grid(&grid)),
            fields,
            owner,
            kind,
            body_type,
            shapes,
        }
    }

    /// Whether a geometry is missing only because of a mistake that has been reported.
    pub fn is_excused(&self) -> bool {
        let shapes_read = self.fields.item("shape").and_then(tables_in).is_some();
        let attempts = |key: &&str| self.fields.attempts(key);
        self.orphan || GEOMETRIES.iter().any(attempts) || (attempts(&"shape") && !shapes_read)
    }
}

fn read_grid(grid: &Fields) -> Option<Grid> {
    grid.require(&["count", "pitch"]);
    let (count, pitch, span) = (
        grid.pair("count"),
        grid.pair("pitch"),
        grid.value_span("count"),
    );
    if count?.iter().any(|count| count.fract() != 0.0) {
        return grid.wrong("count", span, "whole numbers", "fractions");
    }
    Some(Grid {
        count: count?,
        pitch: pitch?,
        span,
    })
}

fn geometry(fields: &Fields) -> Option<(Geometry, Span)> {
    let key = fields.one_of(&GEOMETRIES)?;
    let geometry = match key {
        "rect" => fields.pair(key).map(Geometry::Rect),
        "circle" => fields.number(key).map(Geometry::Circle),
        "capsule" => fields.pair(key).map(Geometry::Capsule),
        _ => outline(fields, key),
    };
    Some((
        geometry.unwrap_or_else(sample_geometry),
        fields.key_span(key),
    ))
}

fn outline(fields: &Fields, key: &str) -> Option<Geometry> {
    let mut points = fields.points(key)?;
    points.dedup_by(|a, b| (*a - *b).norm() < 1e-3);
    let most = if key == "chain" {
        MOST_CHAIN_POINTS
    } else {
        MOST_POLYGON_POINTS
    };
    let geometry =
        match (key, points.len()) {
            (_, count) if count > most => {
                let message = format!("this {key} has {count} points; the limit is {most}");
                Err(Diagnostic::new(message).hint("split it into several shapes"))
            }
            ("chain", ..2) => Err(Diagnostic::new("this chain has no length")
                .hint("give at least two different points")),
            ("chain", _) => Ok(Geometry::Chain(points.into())),
            _ => Polygon::new(points).map(|polygon| Geometry::Polygon(Arc::new(polygon))),
        };
    geometry.map_err(|problem| fields.refuse(key, problem)).ok()
}
