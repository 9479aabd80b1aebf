//! A scene's text as it is being edited, with its past and its undone future.

use std::sync::Arc;

use crate::diagnostic::Error;
use crate::files::SceneText;
use crate::filter::Engine;
use crate::scene::Scene;

/// Older edits are forgotten once their texts take more than this many bytes.
const HISTORY_BUDGET: usize = 128 << 20;

/// All that an edit can change.
#[derive(Clone, Debug, PartialEq)]
pub struct Version {
    pub text: String,
    /// Overrides the text's engine.
    pub engine: Option<Engine>,
}

pub struct Document {
    /// As it was last loaded or saved.
    pub saved: SceneText,
    pub scene: Arc<Scene>,
    pub engine: Option<Engine>,
    /// What the file held when it was last looked at, if that is not `saved`.
    pub on_disk: Option<String>,
    pub past: Vec<Version>,
    pub future: Vec<Version>,
}

impl Document {
    pub fn new(saved: SceneText, engine: Option<Engine>) -> Result<Self, Error> {
        let scene = Arc::new(saved.read(engine)?);
        Ok(Self {
            saved,
            scene,
            engine,
            on_disk: None,
            past: Vec::new(),
            future: Vec::new(),
        })
    }

    pub fn is_dirty(&self) -> bool {
        self.scene.source.text != self.saved.text
    }

    pub fn version(&self) -> Version {
        Version {
            text: self.scene.source.text.clone(),
            engine: self.engine,
        }
    }

    pub fn read(&self, version: &Version) -> Result<Arc<Scene>, Error> {
        self.saved
            .read_edited(&version.text, version.engine)
            .map(Arc::new)
    }

    pub fn remember(&mut self, version: Version) {
        self.future.clear();
        self.past.push(version);
        let mut bytes = 0;
        let kept = self.past.iter().rev().take_while(|version| {
            bytes += version.text.len();
            bytes <= HISTORY_BUDGET
        });
        let kept = kept.count();
        self.past.drain(..self.past.len() - kept);
    }
}
