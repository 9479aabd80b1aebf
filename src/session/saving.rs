//! Saving, reloading and leaving, without ever losing an edit silently.

use std::path::PathBuf;

use super::document::Version;
use super::{Analysis, Entry, Session};
use crate::diagnostic::{Diagnostic, Error};
use crate::files::{Existing, SceneText};
use crate::text::Tone;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leave {
    Open(usize),
    Quit,
}

/// A question for the user. `then` is where they were going when it came up.
#[derive(Clone, Debug, PartialEq)]
pub enum Prompt {
    Unsaved {
        then: Leave,
    },
    SaveAs {
        name: String,
        problem: Option<String>,
        then: Option<Leave>,
    },
    /// The file changed on disk while there were unsaved edits.
    Conflict(SceneText),
    /// Saving would replace changes on disk that were never loaded.
    Overwrite {
        then: Option<Leave>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Write {
        path: PathBuf,
        existing: Existing,
        then: Option<Leave>,
    },
    Leave(Leave),
}

impl Session {
    pub fn leave(&mut self, then: Leave) {
        match self.document.is_dirty() {
            true => self.prompt = Some(Prompt::Unsaved { then }),
            false => self.requests.push(Request::Leave(then)),
        }
    }

    pub fn save(&mut self, then: Option<Leave>) {
        self.prompt = None;
        match self.document.on_disk {
            Some(_) => self.prompt = Some(Prompt::Overwrite { then }),
            None => self.overwrite(then),
        }
    }

    /// Saves, whatever the file held when it was last looked at.
    pub fn overwrite(&mut self, then: Option<Leave>) {
        match self.document.saved.path.clone() {
            None => self.ask_for_name(then),
            Some(path) => self.requests.push(Request::Write {
                path,
                existing: Existing::Replace,
                then,
            }),
        }
    }

    pub fn ask_for_name(&mut self, then: Option<Leave>) {
        let name = match &self.document.saved.path {
            Some(path) => format!("{}-copy.toml", path.with_extension("").display()),
            None => format!("{}.toml", self.document.saved.name.trim_matches(['<', '>'])),
        };
        self.prompt = Some(Prompt::SaveAs {
            name,
            problem: None,
            then,
        });
    }

    pub fn has_seen(&self, file: &SceneText) -> bool {
        file.text
            == *self
                .document
                .on_disk
                .as_ref()
                .unwrap_or(&self.document.saved.text)
    }

    pub fn bytes_to_save(&self) -> Vec<u8> {
        self.document
            .saved
            .encoding
            .encode(&self.scene().source.text)
    }

    /// Hears how a `Request::Write` went.
    pub fn written(&mut self, path: PathBuf, then: Option<Leave>, result: Result<(), Diagnostic>) {
        let name = path.display().to_string();
        if let Err(problem) = result {
            self.prompt = Some(Prompt::SaveAs {
                name,
                problem: Some(problem.message),
                then,
            });
            return;
        }
        if self.document.saved.path.as_ref() != Some(&path) {
            // At the end, so that the number of the entry in `then` still holds.
            self.entry = self.entries.len();
            self.entries.push(Entry::File(path.clone()));
        }
        self.notice = Some((Tone::Good, format!("Saved {name}")));
        let (text, encoding) = (
            self.scene().source.text.clone(),
            self.document.saved.encoding,
        );
        self.document.saved = SceneText {
            name,
            text,
            encoding,
            path: Some(path),
        };
        (self.document.on_disk, self.error, self.prompt) = (None, None, None);
        self.requests.extend(then.map(Request::Leave));
    }

    /// Hears what the file holds now. `pictures` says that a sprite may have changed too.
    pub fn file_changed(&mut self, now: Result<SceneText, Error>, pictures: bool) {
        let now = match now {
            Ok(now) => now,
            Err(error) => {
                // Whatever it holds is unknown, so saving over it must be asked about.
                self.document.on_disk = Some(String::new());
                return self.error = Some(error);
            }
        };
        if self.document.on_disk.as_ref() == Some(&now.text) && !pictures {
            return;
        }
        if now.text == self.document.saved.text {
            (
                self.document.on_disk,
                self.error,
                self.document.saved.encoding,
            ) = (None, None, now.encoding);
            self.prompt
                .take_if(|prompt| matches!(prompt, Prompt::Conflict(_)));
            if pictures {
                self.replay(self.document.version());
            }
            return;
        }
        self.document.on_disk = Some(now.text.clone());
        match self.document.is_dirty() && now.text != self.scene().source.text {
            true => self.prompt = Some(Prompt::Conflict(now)),
            false => self.load(now),
        }
    }

    /// Replays the scene from `file`. Undo brings back what was there before.
    pub fn load(&mut self, file: SceneText) {
        self.prompt = None;
        if self.replay(Version {
            text: file.text.clone(),
            engine: self.document.engine,
        }) {
            (self.document.saved, self.document.on_disk) = (file, None);
        }
    }

    fn replay(&mut self, version: Version) -> bool {
        let scene = self
            .document
            .read(&version)
            .and_then(|scene| crate::sim::check_crowding(&scene).map(|()| scene));
        let Ok(scene) = scene.map_err(|error| self.error = Some(error)) else {
            return false;
        };
        if version != self.document.version() {
            self.document.remember(self.document.version());
        }
        if scene.world.hitboxes != self.scene().world.hitboxes {
            self.view.hitboxes = scene.world.hitboxes;
        }
        self.analysis = Analysis::after_edit(&self.analysis, &scene);
        (self.document.scene, self.error, self.notice) = (scene, None, None);
        self.restart();
        true
    }
}
