//! Gives an answer's bits names, and turns it into edits of the file.

use std::collections::BTreeMap;

use super::{Node, Problem};
use crate::filter::{Filter, Notation, Vocabulary, each_bit, quoted};
use crate::scene::{Edit, Key, Owner, Piece, Scene};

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
                    format!("{} = {}", toml_edit::Key::new(name), self.hex(*bits))
                });
                format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "))
            }
        }
    }

    pub fn hex(&self, bits: u64) -> String {
        self.0.spell(
            bits,
            Notation::Hex {
                digits: 1,
                upper: true,
            }
            .into(),
        )
    }
}

/// The table that gives all of a node's pieces their filter, unless a nearer one says otherwise.
fn home(scene: &Scene, node: &Node, piece: Piece) -> Owner {
    let owners = scene.owners(piece, Key::Mask);
    let is_kind = node.pieces[0]
        .def()
        .filter(|&def| scene.defs[def].is_kind())
        .map(Owner::Def);
    let has_own_kind = matches!(piece, Piece::Shape { def, shape, .. } if scene.defs[def].shapes[shape].own_kind.is_some());
    let body = piece.def().filter(|_| !has_own_kind).map(Owner::Def);
    [is_kind, body]
        .into_iter()
        .flatten()
        .find(|owner| owners.contains(owner))
        .unwrap_or(owners[0])
}

/// The edits that put `filters` into the file, keeping each value's spelling where it has one.
pub fn edits(scene: &Scene, problem: &Problem, filters: &[Filter], naming: &Naming) -> Vec<Edit> {
    let mut edits: Vec<Edit> = Vec::new();
    let renamed = naming.0.names != scene.vocabulary.names;
    if renamed {
        edits.push(Edit::set(Owner::Top, "categories", naming.toml()));
    }
    for (node, filter) in problem.nodes.iter().zip(filters) {
        let mut sets = BTreeMap::new();
        let keys = [
            (Key::Category, filter.category),
            (Key::Mask, filter.mask),
            (Key::Group, filter.group as u64),
        ];
        for ((order, (key, value)), &piece) in keys
            .into_iter()
            .enumerate()
            .flat_map(|key| node.pieces.iter().map(move |piece| (key, piece)))
        {
            let (owners, home) = (scene.owners(piece, key), home(scene, node, piece));
            let place = |owner: Owner| owners.iter().position(|&known| known == owner);
            let written = scene
                .origin(piece, key)
                .filter(|origin| place(origin.owner) <= place(home));
            let owner = written.map_or(home, |origin| origin.owner);
            let is_kept = key == Key::Category
                && node.category == Some(value)
                && written.is_some()
                && scene.bits(piece).category.value == value;
            let inherits_group = || {
                owner != home
                    || filters.iter().any(|it| it.group != 0)
                        && owners.len() > 1
                        && !node.pieces[0]
                            .def()
                            .is_some_and(|def| scene.defs[def].is_kind())
            };
            let edit = match (key, written) {
                (Key::Group, None)
                    if value == 0 && scene.side(piece).filter.group == 0 && !inherits_group() =>
                {
                    continue;
                }
                (Key::Group, _) => Edit::set(owner, "group", filter.group),
                _ if is_kept && naming.0.names.starts_with(&scene.vocabulary.names) => continue,
                _ => {
                    let spelling = written
                        .map(|origin| origin.spelling)
                        .filter(|it| it.notation != Notation::Keyword);
                    let spelling = spelling.unwrap_or(Notation::Names.into());
                    Edit::set(
                        owner,
                        if key == Key::Mask { "mask" } else { "category" },
                        naming.0.spell(value, spelling),
                    )
                }
            };
            sets.insert((owner, order), edit);
        }
        edits.extend(sets.into_values());
    }
    edits
}
