//! `maskbox new`.

use std::path::PathBuf;

use serde_json::json;

use super::output::Output;
use super::{Outcome, Shared};
use crate::files::{self, Existing, SceneText};
use crate::text::{Page, Tone};

const STARTER: &str = include_str!("starter.toml");

#[derive(clap::Args)]
#[command(after_help = "Examples:
  maskbox new game.toml --engine godot4
  maskbox new my-flappy.toml --from flappy")]
pub struct Arguments {
    /// The file to write
    file: PathBuf,
    /// Start from a copy of this gallery scene
    #[arg(long, value_name = "SCENE", conflicts_with = "engine")]
    from: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

pub fn run(arguments: Arguments, shared: Shared, out: &mut Output) -> Outcome {
    let text = match &arguments.from {
        Some(scene) => SceneText::open(scene)?.text,
        None => STARTER.replacen(
            "\"love\"",
            &format!("\"{}\"", shared.engine.unwrap_or_default()),
            1,
        ),
    };
    files::write(
        &arguments.file,
        text.as_bytes(),
        Existing::forced(arguments.force),
    )?;
    let file = arguments.file.display().to_string();
    if shared.json {
        return out.json(&json!({ "file": file }));
    }
    out.page(Page::default().line(
        Tone::Plain,
        format!("Wrote {file}. Watch it with `maskbox {file}`; saving an edit replays it."),
    ))
}
