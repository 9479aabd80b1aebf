//! Every key of the format. The reader, its messages and the schema all follow this table.

use crate::filter::{BodyType, Engine};
use crate::geometry::hit::Edges;
use crate::scene::{HitTest, JointType, Lint, Outcome};
use crate::text::Word;

/// The least and the greatest value.
pub type Limits = (f64, f64);

pub const PLACE: Limits = (-1e7, 1e7);
const SIZE: Limits = (0.001, 1e6);
const SPEED: Limits = (-1e6, 1e6);
const SECONDS: Limits = (1e-6, 60.0);
const STEP: Limits = (1.0, 1e15);
const WEIGHT: Limits = (0.0, 1e9);
const TURN: Type = Type::Number(SPEED);

#[derive(Clone, Copy)]
pub enum Type {
    Text,
    /// One text, or a list of them.
    Texts,
    Flag,
    Number(Limits),
    Whole(Limits),
    Pair(Limits),
    Points,
    Bits,
    Categories,
    Steps,
    TwoNames,
    NamePairs,
    Anchors,
    Palette,
    Word(fn() -> Vec<&'static str>),
    Words(fn() -> Vec<&'static str>),
    Table(&'static Section),
    Tables(&'static Section),
    /// Tables under names that the user chooses.
    Named(&'static Section),
}

pub struct Key {
    pub name: &'static str,
    pub takes: Type,
    pub example: &'static str,
    pub about: &'static str,
}

pub struct Section {
    pub title: &'static str,
    groups: &'static [&'static [Key]],
}

impl Section {
    pub fn keys(&self) -> impl Iterator<Item = &'static Key> + use<> {
        self.groups.iter().copied().flatten()
    }

    pub fn key(&self, name: &str) -> Option<&'static Key> {
        self.keys().find(|key| key.name == name)
    }
}

macro_rules! keys {
    ($($name:literal: $takes:expr, $example:literal, $about:literal;)+) => {
        &[$(Key { name: $name, takes: $takes, example: $example, about: $about }),+]
    };
}

const NAME: &[Key] = keys! {
    "name": Type::Text, r#""floor""#, "The name that messages, pairs and joints use.";
};

const OF_KIND: &[Key] = keys! {
    "kind": Type::Text, r#""block""#, "The [kind.NAME] table to take defaults from.";
};

const ALLOW: &[Key] = keys! {
    "allow": Type::Words(Lint::words), r#"["falls-forever"]"#, "Lints to keep quiet.";
};

const ANGLE: &[Key] = keys! {
    "angle": TURN, "45", "Degrees, clockwise.";
};

const FILTER: &[Key] = keys! {
    "category": Type::Bits, "0b010", "The bits that say what this is.";
    "mask": Type::Bits, "0b101", "The categories that this accepts.";
    "ignores": Type::Bits, "0b010", "Instead of `mask`: the categories that this refuses.";
    "group": Type::Whole((-9.3e18, 9.3e18)), "-1",
        "Equal groups overrule the masks: above 0 they always meet, below 0 never.";
};

const SENSOR: &[Key] = keys! {
    "sensor": Type::Flag, "true", "Report overlaps, but block nothing.";
};

const SHAPE_KEYS: &[Key] = keys! {
    "rect": Type::Pair(SIZE), "[50, 20]", "A rectangle's width and height.";
    "circle": Type::Number(SIZE), "20", "A circle's radius.";
    "capsule": Type::Pair(SIZE), "[20, 50]", "The whole width and height of a capsule.";
    "polygon": Type::Points, "[[0, -20], [20, 20], [-20, 20]]", "An outline, concave or convex.";
    "chain": Type::Points, "[[-50, 0], [0, 20], [50, 0]]", "An open line with no inside.";
    "offset": Type::Pair(PLACE), "[0, 10]", "The shape's centre, from the body's.";
    "density": Type::Number(WEIGHT), "1", "Kilograms per square metre, at 64 px to the metre.";
    "friction": Type::Number((0.0, 1e3)), "0.2", "0 is ice.";
    "restitution": Type::Number((0.0, 10.0)), "0.5", "0 does not bounce; 1 loses no speed.";
    "inset": Type::Number((0.0, 1e6)), "2", "Pixels that rules take off each side of the hitbox.";
    "sprite": Type::Text, r#""bird""#, "The [sprite.NAME] to stretch over the shape.";
};

const BODY_KEYS: &[Key] = keys! {
    "type": Type::Word(BodyType::words), r#""static""#, "Whether and how the body moves.";
    "position": Type::Pair(PLACE), "[400, 300]", "The centre, in pixels; y points down.";
    "velocity": Type::Pair(SPEED), "[100, 0]", "Pixels a second.";
    "angular_velocity": TURN, "90", "Degrees a second, clockwise.";
    "mass": Type::Number((1e-9, 1e12)), "2", "Kilograms; beats `density`.";
    "fixed_rotation": Type::Flag, "true", "Never turn.";
    "gravity_scale": Type::Number((-1e3, 1e3)), "0", "How much of the world's gravity applies.";
    "bullet": Type::Flag, "true", "Sweep against moving bodies too, not only static ones.";
    "grid": Type::Table(&GRID), "{ count = [5, 2], pitch = [30, 30] }", "Copies of the body.";
    "shape": Type::Tables(&SHAPE), "[{ rect = [50, 20] }]", "Several shapes on one body.";
};

macro_rules! sections {
    ($($name:ident = $title:literal [$($group:expr),+ $(,)?])+) => {
        $(pub static $name: Section = Section { title: $title, groups: &[$($group),+] };)+
    };
}

sections! {
    TOP = "the top of the file" [ALLOW, keys! {
        "title": Type::Text, r#""Two blocks""#, "Shown above the scene.";
        "about": Type::Text, r#""Watch the small one.""#, "What to watch and what to try.";
        "engine": Type::Word(Engine::words), r#""box2d""#, "Whose rule decides which pairs meet.";
        "categories": Type::Categories, r#"["floor", "block"]"#,
            "Names for bits: a list, lowest bit first, or a table of values.";
        "world": Type::Table(&WORLD), "{ gravity = [0, 0] }", "The view, gravity and time.";
        "kind": Type::Named(&KIND), "{ block = { mask = 1 } }", "Defaults that bodies share.";
        "body": Type::Tables(&BODY), "[{ rect = [50, 20] }]", "The bodies.";
        "joint": Type::Tables(&JOINT), r#"[{ between = ["a", "b"] }]"#, "Joints between bodies.";
        "ray": Type::Tables(&RAY), "[{ from = [0, 0], to = [90, 0] }]", "Rays, cast every step.";
        "change": Type::Tables(&CHANGE), r#"[{ step = 60, body = "a", mask = 0 }]"#,
            "Filters that change during the run.";
        "expect": Type::Table(&EXPECT), r#"{ collide = [["a", "b"]] }"#,
            "The verdicts that `check` tests and `solve` aims for.";
        "rule": Type::Tables(&RULE), r#"[{ when = ["a", "b"], then = "stop" }]"#,
            "The game's own hit tests.";
        "hitch": Type::Tables(&HITCH), "[{ step = 30, dt = 0.3 }]", "Slow frames.";
        "input": Type::Tables(&INPUT), r#"[{ key = "space", body = "a", velocity_y = -300 }]"#,
            "What keys do.";
        "spawn": Type::Tables(&SPAWN), r#"[{ kind = "a", every = 2 }]"#, "Bodies made on a timer.";
        "sprite": Type::Named(&SPRITE), r#"{ bird = { file = "bird.png" } }"#, "Pictures.";
    }]
    WORLD = "[world]" [keys! {
        "size": Type::Pair((1.0, 1e7)), "[800, 600]", "The size of the view.";
        "gravity": Type::Pair(SPEED), "[0, 627.84]", "Pixels a second, each second.";
        "ccd": Type::Flag, "false", "Continuous collision detection.";
        "hitboxes": Type::Flag, "true", "Start with the rules' hitboxes shown.";
        "max_dt": Type::Number(SECONDS), "0.05", "The longest that a step may be, in seconds.";
    }]
    BODY = "[[body]]" [NAME, OF_KIND, FILTER, SENSOR, SHAPE_KEYS, BODY_KEYS, ANGLE, ALLOW]
    KIND = "[kind.NAME]" [FILTER, SENSOR, SHAPE_KEYS, BODY_KEYS, ANGLE, ALLOW]
    SHAPE = "[[body.shape]]" [NAME, OF_KIND, FILTER, SENSOR, SHAPE_KEYS, ANGLE]
    GRID = "`grid`" [keys! {
        "count": Type::Pair((1.0, 1e15)), "[5, 2]", "Copies across and down.";
        "pitch": Type::Pair(PLACE), "[30, 30]", "From one copy's centre to the next.";
    }]
    JOINT = "[[joint]]" [NAME, keys! {
        "between": Type::TwoNames, r#"["arm", "hand"]"#, "The two bodies.";
        "type": Type::Word(JointType::words), r#""revolute""#, "How it holds them.";
        "anchor": Type::Anchors, "[400, 300]", "A point in the world; two for `distance`.";
        "collide": Type::Flag, "true", "Whether the two bodies still collide.";
    }]
    RAY = "[[ray]]" [NAME, FILTER, keys! {
        "from": Type::Pair(PLACE), "[0, 300]", "Where it starts.";
        "to": Type::Pair(PLACE), "[800, 300]", "Where it ends.";
    }]
    CHANGE = "[[change]]" [FILTER, SENSOR, keys! {
        "step": Type::Whole(STEP), "60", "The step before which it is made, counted from 1.";
        "body": Type::Text, r#""floor""#, "The body, kind or shape to change.";
    }]
    EXPECT = "[expect]" [keys! {
        "collide": Type::NamePairs, r#"[["floor", "block"]]"#, "Pairs that block each other.";
        "sense": Type::NamePairs, r#"[["coin", "player"]]"#, "Pairs that are only reported.";
        "pass": Type::NamePairs, r#"[["ghost", "wall"]]"#, "Pairs that ignore each other.";
        "one-way": Type::NamePairs, r#"[["ball", "bat"]]"#, "Pairs in which only the first reacts.";
        "others": Type::Word(|| vec!["pass", "collide"]), r#""pass""#, "The pairs not listed.";
    }]
    RULE = "[[rule]]" [keys! {
        "when": Type::TwoNames, r#"["bird", "pipe"]"#, "The two bodies, kinds or shapes to test.";
        "test": Type::Word(HitTest::words), r#""aabb""#, "How a hit is decided.";
        "edges": Type::Word(Edges::words), r#""strict""#, "Whether edges that coincide are a hit.";
        "inset": Type::Flag, "false", "Whether the shapes' insets apply.";
        "then": Type::Word(Outcome::words), r#""stop""#, "What a hit does.";
    }]
    HITCH = "[[hitch]]" [keys! {
        "step": Type::Whole(STEP), "30", "The step that is slow, counted from 1.";
        "dt": Type::Number(SECONDS), "0.3", "How long it takes, in seconds.";
    }]
    INPUT = "[[input]]" [keys! {
        "key": Type::Texts, r#"["space", "click"]"#, "The keys that set it off.";
        "body": Type::Text, r#""bird""#, "The body or kind that it acts on.";
        "velocity": Type::Pair(SPEED), "[0, -300]", "The body's new velocity.";
        "velocity_x": Type::Number(SPEED), "200", "The body's new speed across.";
        "velocity_y": Type::Number(SPEED), "-300", "The body's new speed down.";
        "spawn": Type::Text, r#""shot""#, "A kind to make, at its `position` from the body.";
        "hold": Type::Flag, "true", "Act while the key is down, and stop the body when it is up.";
        "press": Type::Steps, "[10, 40]", "Steps on which the scene presses the key itself.";
    }]
    SPAWN = "[[spawn]]" [OF_KIND, keys! {
        "position": Type::Pair(PLACE), "[550, 140]", "Where the first body appears.";
        "every": Type::Number((0.016, 1e6)), "2", "Seconds between bodies.";
        "start": Type::Number((0.0, 1e6)), "1", "Seconds before the first body.";
        "drift": Type::Pair((0.0, 1e7)), "[0, 20]", "How far each may be from the one before.";
        "within": Type::Pair((0.0, 1e7)), "[0, 60]", "How far from `position` the drift may lead.";
        "seed": Type::Whole((0.0, 9.3e18)), "7", "Chooses the drift; a seed always gives one run.";
    }]
    SPRITE = "[sprite.NAME]" [keys! {
        "file": Type::Text, r#""bird.png""#, "A PNG, from the scene's folder.";
        "rows": Type::Texts, r#"[".x.", "xxx"]"#, "A character a pixel; `.` and space are clear.";
        "palette": Type::Palette, r##"{ x = "#ffd23f" }"##, "The colour of each character.";
        "height": Type::Whole((1.0, 4096.0)), "144", "Repeats the last row up to this many rows.";
    }]
}
