//! TOML in, and the same TOML with edits out. Touches no files.

mod bodies;
mod encoding;
mod fields;
mod filters;
mod fixtures;
mod keys;
mod layer;
mod play;
mod schema;
mod sprites;
mod syntax;
#[cfg(test)]
mod tests;
mod write;

pub use encoding::{Encoding, decode};
pub use filters::bits_of;
pub use schema::schema;
pub use write::apply;

use std::cell::RefCell;

use crate::diagnostic::{Diagnostic, Error, Source, Span};
use crate::filter::Engine;
use crate::scene::{Scene, World};
use fields::Fields;

pub const MAX_FILE_BYTES: u64 = 64 << 20;
pub const MAX_SHAPES: usize = 500_000;

/// Gives the bytes of a file that a scene names, or says why it cannot.
pub type Assets<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, String>;

pub fn no_assets(_: &str) -> Result<Vec<u8>, String> {
    Err("this scene is not in a folder".to_owned())
}

/// Reads a scene, or reports every mistake in it. `engine` overrides the file's.
pub fn read(
    name: &str,
    text: &str,
    engine: Option<Engine>,
    assets: Assets,
) -> Result<Scene, Error> {
    let source = Source::new(name, text);
    let (document, repaired) = syntax::parse(text);
    let Some(document) = document else {
        return Err(Error::in_source(&source, repaired));
    };
    let problems = RefCell::new(Vec::new());
    let top = Fields::new(document.as_table(), Span::default(), &keys::TOP, &problems);
    let written = top.word("engine").unwrap_or_default();
    let reader = filters::Reader::new(&top, text, engine.unwrap_or(written), written);
    let mut scene = Scene::empty(source.clone(), reader.vocabulary.clone());
    scene.title = top.text("title").unwrap_or_default().to_owned();
    scene.about = top.text("about").unwrap_or_default().trim().to_owned();
    scene.declared = reader.declared.clone();
    scene.allow = top.words("allow");
    scene.world = world(&top);
    bodies::read(&top, &reader, &sprites::read(&top, assets), &mut scene);
    fixtures::read(&top, &reader, &mut scene);
    play::read(&top, &mut scene);

    let mut problems = problems.into_inner();
    let start = |problem: &Diagnostic| problem.spans.first().map(|span| span.start);
    problems.retain(|problem| repaired.iter().all(|known| start(known) != start(problem)));
    problems.extend(repaired);
    if problems.is_empty() && scene.defs.is_empty() {
        let cause = if text.trim().is_empty() {
            "is empty"
        } else {
            "has no bodies and no kinds"
        };
        let fix =
            "add a [[body]] or a [kind.NAME] table; `maskbox new FILE` writes a starter scene";
        problems.push(
            Diagnostic::new(format!("{name} {cause}"))
                .hint(fix)
                .at(Span::default()),
        );
    }
    match problems.is_empty() {
        true => Ok(scene),
        false => Err(Error::in_source(&source, problems)),
    }
}

fn world(top: &Fields) -> World {
    let mut world = World::default();
    if let Some(table) = top.table("world") {
        world.size = table.pair("size").unwrap_or(world.size);
        world.gravity = table.pair("gravity").unwrap_or(world.gravity);
        world.ccd = table.flag("ccd").unwrap_or(world.ccd);
        world.hitboxes = table.flag("hitboxes").unwrap_or(false);
        world.max_dt = table.number("max_dt");
    }
    for hitch in top.tables("hitch") {
        hitch.require(&["step", "dt"]);
        if let Some((step, dt)) = hitch.whole("step").zip(hitch.number("dt"))
            && world.hitches.insert(step as u64, dt).is_some()
        {
            let problem = Diagnostic::new(format!("step {step} already has a hitch"));
            hitch.refuse("step", problem.hint("keep one of the two"));
        }
    }
    world
}
