//! The answers that the panels show, worked out when first asked for and kept until an edit.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use crate::explain::{Difference, Fix, Matrix, Pair};
use crate::lint::{self, Finding};
use crate::scene::{Row, Scene};

/// Beyond this many rows, comparing the matrices would make every edit wait.
const MOST_COMPARED_ROWS: usize = 300;

/// A row's name and kind, as a body and a kind can share a name.
type RowKey = (String, Option<usize>);

pub struct Analysis {
    scene: Arc<Scene>,
    rows: OnceCell<Vec<Row>>,
    findings: OnceCell<Vec<Finding>>,
    fixes: RefCell<HashMap<[RowKey; 2], Rc<[Fix]>>>,
    /// The verdicts that the last edit changed.
    pub changes: Vec<Difference>,
}

impl Analysis {
    pub fn new(scene: &Arc<Scene>) -> Self {
        Self {
            scene: scene.clone(),
            rows: OnceCell::new(),
            findings: OnceCell::new(),
            fixes: RefCell::default(),
            changes: Vec::new(),
        }
    }

    pub fn after_edit(&self, scene: &Arc<Scene>) -> Self {
        let mut next = Self::new(scene);
        if self.rows().len().max(next.rows().len()) <= MOST_COMPARED_ROWS {
            let [before, after] = [self, &next].map(|it| Matrix {
                scene: &it.scene,
                rows: it.rows().to_vec(),
            });
            next.changes = before.differences(&after);
        }
        next
    }

    pub fn rows(&self) -> &[Row] {
        self.rows.get_or_init(|| self.scene.rows())
    }

    pub fn findings(&self) -> &[Finding] {
        self.findings.get_or_init(|| lint::check(&self.scene))
    }

    pub fn fixes(&self, pair: &Pair) -> Rc<[Fix]> {
        let key = pair
            .rows
            .each_ref()
            .map(|row| (row.unit.name.clone(), row.kind));
        self.fixes
            .borrow_mut()
            .entry(key)
            .or_insert_with(|| pair.fixes(self.rows()).into())
            .clone()
    }
}
