//! `maskbox run`, which is also what no command at all means.

use std::path::PathBuf;

use super::{Exit, Outcome, Shared};
use crate::diagnostic::Diagnostic;
use crate::files::SceneText;
use crate::session::Session;
use crate::window;

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene file or a gallery name to open in the window; without it, the gallery
    pub scene: Option<PathBuf>,
    /// The window's size
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = super::size)]
    size: [u16; 2],
}

pub fn run(arguments: Arguments, shared: Shared) -> Outcome {
    if shared.json {
        return Err(Diagnostic::new("the window prints no JSON")
            .hint("use `maskbox sim SCENE --json`")
            .into());
    }
    let text = arguments
        .scene
        .map_or(Ok(SceneText::of_gallery(0)), |scene| {
            SceneText::open(&scene)
        })?;
    window::open(Session::new(text, shared.engine)?, arguments.size)?;
    Ok(Exit::Fine)
}
