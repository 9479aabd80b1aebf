//! Gives an answer's bits names, and turns it into edits of the file.

use std::collections::HashSet;

use super::{Answer, Node, Options, Problem};
use crate::diagnostic::{Diagnostic, Error};
use crate::explain::failures;
use crate::filter::{Filter, Notation, Vocabulary, each_bit, quoted};
use crate::scene::{Edit, Key, Origin, Owner, Piece, Scene};
use crate::scene_file::apply;
use crate::text::Word;

/// Names for the bits of an answer.
pub struct Naming(pub Vocabulary);

impl Naming {
    /// Keeps `known` names, and calls each other bit after the node that it stands for, if one does.
    pub fn new(problem: &Problem, filters: &[Filter], known: &[(String, u64)]) -> Self {
        let mut words = Vocabulary {
            engine: problem.engine,
            names: known.to_vec(),
        };
        let telling = filters
            .iter()
            .map(|filter| filter.category)
            .filter(|&bits| !words.is_mostly_set(bits));
        for bit in each_bit(telling.fold(0, |all, bits| all | bits)) {
            let mut holders = problem
                .nodes
                .iter()
                .zip(filters)
                .filter(|(_, filter)| filter.category & bit != 0);
            let sole = holders
                .next()
                .filter(|(_, filter)| filter.category == bit && holders.next().is_none());
            let usable = |name: &String| {
                !Vocabulary::is_reserved(name) && words.names.iter().all(|(known, _)| known != name)
            };
            let numbered =
                (0..).map(|extra| format!("layer{}{}", bit.ilog2() + 1, "_".repeat(extra)));
            let name = sole
                .map(|(node, _)| node.name.clone())
                .into_iter()
                .chain(numbered)
                .find(usable);
            if words.name_of(bit).is_none() {
                words.names.extend(name.map(|name| (name, bit)));
            }
        }
        Self(words)
    }

    /// As the value of `categories`: a list if the names go bit by bit, and otherwise a table.
    fn toml(&self) -> String {
        let names = &self.0.names;
        match names
            .iter()
            .enumerate()
            .all(|(at, (_, bits))| Some(*bits) == 1u64.checked_shl(at as u32))
        {
            true => format!(
                "[{}]",
                names
                    .iter()
                    .map(|(name, _)| quoted(name))
                    .collect::<Vec<_>>()
                    .join(", ")
            ),
            false => {
                let entries = names.iter().map(|(name, bits)| {
                    format!("{} = {}", toml_edit::Key::new(name), self.0.hex(*bits))
                });
                format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "))
            }
        }
    }
}

/// The scene with an answer written into its text, and the names that the bits have there.
///
/// `read` reads a new text. The result has passed the scene's own expectations.
pub fn rewrite(
    scene: &Scene,
    problem: &Problem,
    answer: &Answer,
    options: Options,
    read: &dyn Fn(&str) -> Result<Scene, Error>,
) -> Result<(Scene, Naming), Diagnostic> {
    let old = &scene.vocabulary.names;
    let attempt = |naming: Naming, mut changes: Vec<Edit>| {
        changes.extend(edits(scene, problem, &answer.filters, &naming));
        let unreadable = |error: Error| {
            Diagnostic::new(format!(
                "the file cannot take the answer: {}",
                error.summary()
            ))
        };
        Ok::<_, Diagnostic>((read(&apply(scene, &changes)?).map_err(unreadable)?, naming))
    };
    let known = if options.fewest_bits { &[][..] } else { old };
    let naming = Naming::new(problem, &answer.filters, known);
    let declare = match known {
        [] if naming.0.names == *old => Vec::new(),
        [] => vec![Edit::set(Owner::Top, "categories", naming.toml())],
        _ => naming.0.names[old.len()..]
            .iter()
            .map(|(name, bits)| Edit::NameBits(name.clone(), *bits))
            .collect(),
    };
    // The new names may not fit the file's list, or something unsolved may still use the old ones.
    let unnamed = Naming(Vocabulary {
        engine: problem.engine,
        names: known.to_vec(),
    });
    let (solved, naming) = attempt(naming, declare).or_else(|_| attempt(unnamed, Vec::new()))?;
    if let Some(failure) = failures(&solved, &solved.expect).first() {
        let message = format!(
            "one filter for each kind and body cannot give `{}` here. {}",
            failure.wanted,
            failure.pair(&solved).headline()
        );
        return Err(Diagnostic::new(message)
            .hint("give the shape or copy a kind of its own, or change the joint"));
    }
    Ok((solved, naming))
}

/// Where a node's `key` goes for one of its pieces, and how it is written there now.
fn place(scene: &Scene, node: &Node, piece: Piece, key: Key) -> (Owner, Option<Origin>) {
    let owners = scene.owners(piece, key);
    let kind = node.pieces[0]
        .def()
        .filter(|&def| scene.defs[def].is_kind());
    let has_own_kind = scene.own_kind(piece).is_some();
    let homes = [kind, piece.def().filter(|_| !has_own_kind)]
        .into_iter()
        .flatten()
        .map(Owner::Def);
    let home = homes
        .filter_map(|home| owners.iter().position(|&owner| owner == home))
        .next()
        .unwrap_or(0);
    // A nearer table would override the node's own, so the value is replaced there.
    let written = scene
        .origin(piece, key)
        .filter(|origin| owners[..=home].contains(&origin.owner));
    (written.map_or(owners[home], |origin| origin.owner), written)
}

/// The edits that put `filters` into the file, keeping each value's spelling where it has one.
fn edits(scene: &Scene, problem: &Problem, filters: &[Filter], naming: &Naming) -> Vec<Edit> {
    let (names, old_names) = (&naming.0.names, &scene.vocabulary.names);
    let mut edits = Vec::new();
    let any_group = filters.iter().any(|filter| filter.group != 0);
    for (node, filter) in problem.nodes.iter().zip(filters) {
        let mut seen = HashSet::new();
        for (&piece, key) in node
            .pieces
            .iter()
            .flat_map(|piece| [Key::Category, Key::Mask, Key::Group].map(|key| (piece, key)))
        {
            let ((owner, written), old) =
                (place(scene, node, piece, key), scene.side(piece).filter);
            let spelling = written
                .map(|origin| origin.spelling)
                .filter(|it| it.notation != Notation::Keyword);
            let spell = |bits| {
                naming
                    .0
                    .spell(bits, spelling.unwrap_or(Notation::Names.into()))
            };
            let stands = written.is_some() && names.starts_with(old_names);
            let inherits = scene.owners(piece, key).last() != Some(&owner);
            let value = match key {
                Key::Category if stands && old.category == filter.category => continue,
                Key::Mask if stands && old.mask == filter.mask => continue,
                Key::Group if [old.group, filter.group] == [0; 2] && !(inherits && any_group) => {
                    continue;
                }
                Key::Category => spell(filter.category),
                Key::Mask => spell(filter.mask),
                _ => filter.group.to_string(),
            };
            edits.extend(
                seen.insert((owner, key))
                    .then(|| Edit::set(owner, key.word(), value)),
            );
        }
    }
    edits
}
