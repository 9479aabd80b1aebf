//! Edits, undo and redo. Each is a new text, read again and carried into the running world.

use super::Session;
use super::document::Version;
use crate::diagnostic::Error;
use crate::filter::{Engine, quoted};
use crate::geometry::Point;
use crate::scene::{DefId, Edit, Owner};
use crate::scene_file;
use crate::text::{Tone, Word};

impl Session {
    /// Makes `version` the current one, and returns the one that was.
    fn adopt(&mut self, version: &Version) -> Result<Version, Error> {
        let scene = self.document.read(version)?;
        self.game = self.game.carried_into(scene.clone())?;
        self.timeline.pin(&self.game);
        self.analysis = self.analysis.after_edit(&scene);
        let old = self.document.version();
        (self.document.scene, self.document.engine) = (scene, version.engine);
        (self.notice, self.drag) = (None, None);
        self.keep_selection();
        Ok(old)
    }

    fn try_edit(&mut self, edits: &[Edit], engine: Option<Engine>) -> Result<(), Error> {
        let version = Version {
            text: scene_file::apply(self.scene(), edits)?,
            engine,
        };
        if version != self.document.version() {
            let old = self.adopt(&version)?;
            self.document.remember(old);
        }
        Ok(())
    }

    pub fn edit(&mut self, edits: &[Edit]) {
        if let Err(error) = self.try_edit(edits, self.document.engine) {
            self.complain(&error);
        }
    }

    pub fn undo(&mut self) {
        self.travel(|document| [&mut document.past, &mut document.future]);
    }

    pub fn redo(&mut self) {
        self.travel(|document| [&mut document.future, &mut document.past]);
    }

    fn travel(&mut self, stacks: fn(&mut super::Document) -> [&mut Vec<Version>; 2]) {
        let Some(version) = stacks(&mut self.document)[0].last().cloned() else {
            return;
        };
        match self.adopt(&version) {
            Ok(old) => {
                let [from, to] = stacks(&mut self.document);
                from.pop();
                to.push(old);
            }
            Err(error) => self.complain(&error),
        }
    }

    pub fn set_engine(&mut self, engine: Engine) {
        let Err(error) = self.try_edit(
            &[Edit::set(Owner::Top, "engine", quoted(engine.word()))],
            None,
        ) else {
            return;
        };
        // The file would be wrong for that engine, but can still be looked at through its rule.
        match self.try_edit(&[], Some(engine)) {
            Ok(()) => {
                self.notice = Some((
                    Tone::Notice,
                    format!("Shown as {engine}, but not saved so: {}", error.summary()),
                ))
            }
            Err(_) => self.complain(&error),
        }
    }

    /// Drops in a new body, of a kind or with the defaults.
    pub fn add_body(&mut self, kind: Option<DefId>, at: Point) {
        let scene = self.scene().clone();
        let stem = kind.map_or("box", |kind| &scene.defs[kind].name);
        let name = (1..)
            .map(|number| format!("{stem}-{number}"))
            .find(|name| scene.find(name).is_none())
            .unwrap_or_default();
        let mut keys = vec![("name", quoted(&name))];
        keys.extend(kind.map(|_| ("kind", quoted(stem))));
        keys.push((
            "position",
            format!("[{}, {}]", at.x.round() as i64, at.y.round() as i64),
        ));
        // A kind need not have a shape.
        if self
            .try_edit(&[Edit::AddBody(keys.clone())], self.document.engine)
            .is_err()
        {
            keys.push(("rect", "[40, 40]".to_owned()));
            self.edit(&[Edit::AddBody(keys)]);
        }
        self.select([name]);
    }

    /// The `[[body]]` table that Delete would remove.
    pub fn deletable(&self) -> Option<DefId> {
        self.scene().find(self.selection.last()?)?.table
    }

    pub fn delete(&mut self) {
        if let Some(def) = self.deletable() {
            self.selection.pop();
            self.edit(&[Edit::RemoveBody(def)]);
            self.keep_selection();
        }
    }
}
