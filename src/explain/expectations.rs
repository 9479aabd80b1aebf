//! Tests `[expect]` against the verdicts, at a cost set by distinct filters and not by bodies.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{Matrix, Pair};
use crate::diagnostic::Span;
use crate::filter::{Blocker, Link, Ruling, Side, Verdict, quoted};
use crate::scene::{BodyId, Expect, Piece, Scene, Selector, Unit, Wish};
use crate::text::Word;

pub struct Failure {
    pub span: Span,
    pub wanted: Verdict,
    pub units: [Unit; 2],
}

impl Failure {
    pub fn pair<'a>(&self, scene: &'a Scene) -> Pair<'a> {
        let [a, b] = self.units.clone().map(|unit| scene.row(unit));
        Pair::new(scene, a, b)
    }
}

/// Units that have the same sides and go by the same listed names.
struct Class {
    sides: Vec<Side>,
    names: Vec<usize>,
    units: Vec<Unit>,
}

struct Checker<'a> {
    scene: &'a Scene,
    selectors: Vec<&'a Selector>,
    numbers: HashMap<&'a str, usize>,
    /// The listed pairs of selectors, the lower number first.
    listed: BTreeSet<[usize; 2]>,
    /// The selectors that can cover each table, and those of kinds under `None`.
    by_table: HashMap<Option<usize>, Vec<usize>>,
}

/// Every way in which the scene falls short of `expect`.
pub fn failures(scene: &Scene, expect: &Expect) -> Vec<Failure> {
    let checker = Checker::new(scene, expect);
    let classes: Vec<Vec<Class>> = checker
        .selectors
        .iter()
        .map(|name| checker.classes(scene.units(name), false))
        .collect();
    let mut failures = Vec::new();
    for wish in &expect.wishes {
        let precision = wish.precision();
        let applies = |a: &[usize], b: &[usize]| checker.finest(a, b) <= Some(precision);
        let holds = |ruling: Ruling| {
            ruling.verdict == wish.verdict
                && (wish.verdict != Verdict::OneWay || ruling.affected == [true, false])
        };
        let [a, b] = [0, 1].map(|side| &classes[checker.numbers[wish.pair[side].name.as_str()]]);
        let twins = wish.pair.iter().any(|name| name.kind.is_some());
        let found = checker.offenders(a, b, twins, &applies, &holds).into_iter();
        failures.extend(found.map(|units| Failure {
            span: wish.span,
            wanted: wish.verdict,
            units,
        }));
    }
    if let Some((wanted, span)) = expect.others {
        let (kinds, units): (Vec<_>, Vec<Unit>) = scene.cast().into_iter().unzip();
        // A kind is tested against itself even when it has only one member.
        let mut seen = BTreeSet::new();
        let twins = units
            .iter()
            .zip(kinds)
            .filter(|(_, kind)| kind.is_some_and(|kind| seen.insert(kind)));
        let twins: Vec<Unit> = twins.map(|(unit, _)| unit.on(None)).collect();
        let mut classes = checker.classes(units, true);
        for class in &mut classes {
            class.units.extend(
                twins
                    .iter()
                    .filter(|twin| class.units.len() == 1 && **twin == class.units[0].on(None))
                    .cloned()
                    .collect::<Vec<_>>(),
            );
        }
        let applies = |a: &[usize], b: &[usize]| checker.finest(a, b).is_none();
        let holds = |ruling: Ruling| {
            ruling.verdict == wanted
                || ruling.blocked_by(Blocker::SameBody)
                || ruling.blocked_by(Blocker::BodyTypes)
        };
        let found = checker
            .offenders(&classes, &classes, false, &applies, &holds)
            .into_iter();
        failures.extend(found.map(|units| Failure {
            span,
            wanted,
            units,
        }));
    }
    failures
}

impl<'a> Checker<'a> {
    fn new(scene: &'a Scene, expect: &'a Expect) -> Self {
        let (mut selectors, mut numbers, mut listed) =
            (Vec::new(), HashMap::new(), BTreeSet::new());
        let mut by_table: HashMap<_, Vec<usize>> = HashMap::new();
        for wish in &expect.wishes {
            let [a, b] = wish.pair.each_ref().map(|name| {
                *numbers.entry(name.name.as_str()).or_insert_with(|| {
                    by_table
                        .entry(name.table.filter(|_| name.kind.is_none()))
                        .or_default()
                        .push(selectors.len());
                    selectors.push(name);
                    selectors.len() - 1
                })
            });
            listed.insert([a.min(b), a.max(b)]);
        }
        Self {
            scene,
            selectors,
            numbers,
            listed,
            by_table,
        }
    }

    /// The listed names that cover all of `unit`, or any of it if `loosely`.
    fn names(&self, unit: &Unit, loosely: bool) -> Vec<usize> {
        let places = BTreeSet::from([None, unit.def()]);
        let candidates = places
            .into_iter()
            .filter_map(|table| self.by_table.get(&table))
            .flatten()
            .copied();
        let covers = |&name: &usize| {
            let covered = |&piece: &Piece| self.selectors[name].covers(self.scene, piece);
            if loosely {
                unit.pieces.iter().any(covered)
            } else {
                unit.pieces.iter().all(covered)
            }
        };
        candidates.filter(covers).collect()
    }

    /// The precision of the most precise listed pair made of one of `a` and one of `b`.
    fn finest(&self, a: &[usize], b: &[usize]) -> Option<usize> {
        let pairs = a
            .iter()
            .flat_map(|&a| b.iter().map(move |&b| [a.min(b), a.max(b)]));
        let listed = pairs.filter(|pair| self.listed.contains(pair));
        listed
            .map(|[a, b]| self.selectors[a].precision() + self.selectors[b].precision())
            .max()
    }

    fn classes(&self, units: Vec<Unit>, loosely: bool) -> Vec<Class> {
        let mut classes: BTreeMap<_, Vec<Unit>> = BTreeMap::new();
        for unit in units {
            classes
                .entry((self.scene.sides(&unit), self.names(&unit, loosely)))
                .or_default()
                .push(unit);
        }
        let mut classes: Vec<Class> = classes
            .into_iter()
            .map(|((sides, names), units)| Class {
                sides,
                names,
                units,
            })
            .collect();
        classes.sort_by_key(|class| class.units[0].pieces[0]);
        classes
    }

    /// One offending pair for each pair of classes, and one for each joint.
    fn offenders(
        &self,
        firsts: &[Class],
        seconds: &[Class],
        twins: bool,
        applies: &dyn Fn(&[usize], &[usize]) -> bool,
        holds: &dyn Fn(Ruling) -> bool,
    ) -> Vec<[Unit; 2]> {
        const MOST: usize = 1000;
        let scene = self.scene;
        let link = |a: &Unit, b: &Unit| scene.link(a.body(), b.body());
        let mut found = Vec::new();
        if let ([a], [b]) = (firsts, seconds)
            && let ([first], [second]) = (&a.units[..], &b.units[..])
            && link(first, second) == Link::SameBody
        {
            let second = if twins {
                second.on(None)
            } else {
                second.clone()
            };
            let fails = applies(&a.names, &b.names) && !holds(scene.ruling(first, &second));
            return fails.then(|| [first.clone(), second]).into_iter().collect();
        }
        for (at, a) in firsts.iter().enumerate() {
            for b in &seconds[if std::ptr::eq(firsts, seconds) { at } else { 0 }..] {
                if found.len() < MOST
                    && !holds(scene.judge_all(&a.sides, &b.sides, Link::Apart))
                    && applies(&a.names, &b.names)
                {
                    let mut pairs = a
                        .units
                        .iter()
                        .flat_map(|a| b.units.iter().map(move |b| [a, b]));
                    found.extend(
                        pairs
                            .find(|[a, b]| link(a, b) == Link::Apart)
                            .map(|pair| pair.map(Unit::clone)),
                    );
                }
            }
        }
        let ends = scene
            .joints
            .iter()
            .filter(|joint| !joint.collide.value)
            .map(|joint| joint.between);
        let mut ends = ends.peekable();
        if ends.peek().is_none() {
            return found;
        }
        let [firsts, seconds] = [firsts, seconds].map(|classes| {
            let mut by_table: HashMap<_, Vec<&Unit>> = HashMap::new();
            classes
                .iter()
                .flat_map(|class| &class.units)
                .for_each(|unit| by_table.entry(unit.def()).or_default().push(unit));
            by_table
        });
        let on = |units: &HashMap<Option<usize>, Vec<&Unit>>, body: BodyId| -> Vec<Unit> {
            let units = units
                .get(&Some(scene.bodies[body].def))
                .into_iter()
                .flatten();
            let units = units.filter(|unit| unit.body().is_none_or(|own| own == body));
            let name = |unit: &Unit| {
                if unit.body().is_some() {
                    unit.name.clone()
                } else {
                    scene.body_name(body).into_owned()
                }
            };
            units
                .map(|unit| Unit {
                    name: name(unit),
                    ..unit.on(Some(body))
                })
                .collect()
        };
        for [a, b] in ends {
            let ways = [(a, b), (b, a)].map(|(a, b)| (on(&firsts, a), on(&seconds, b)));
            let mut pairs = ways
                .iter()
                .flat_map(|(a, b)| a.iter().flat_map(move |a| b.iter().map(move |b| [a, b])));
            let fails = |[a, b]: &[&Unit; 2]| {
                !holds(scene.ruling(a, b)) && applies(&self.names(a, false), &self.names(b, false))
            };
            found.extend(pairs.find(fails).map(|pair| pair.map(Unit::clone)));
        }
        found
    }
}

/// The matrix as an `[expect]` table that the scene passes.
pub fn pin(matrix: &Matrix) -> String {
    let scene = matrix.scene;
    let wish = |names: [&str; 2], ruling: Ruling, at: usize| {
        let [a, b] = names.map(|name| scene.find(name));
        let flipped = ruling.verdict == Verdict::OneWay && !ruling.affected[0];
        let pair = if flipped { [b?, a?] } else { [a?, b?] };
        let span = (at..at).into();
        (!ruling.blocked_by(Blocker::SameBody)).then_some(Wish {
            pair,
            verdict: ruling.verdict,
            span,
        })
    };
    let mut expect = Expect::default();
    let mut seen = BTreeSet::new();
    let mut add = |expect: &mut Expect, names: [&str; 2], ruling: Ruling| {
        if seen.insert(BTreeSet::from(names.map(str::to_owned))) {
            expect.wishes.extend(wish(names, ruling, seen.len()));
        }
    };
    let names: Vec<String> = matrix.rows.iter().map(|row| scene.row_name(row)).collect();
    for (at, row) in matrix.rows.iter().enumerate() {
        for (other, ruling) in names.iter().zip(matrix.rulings(row)).skip(at) {
            add(&mut expect, [&names[at], other], ruling);
        }
    }
    // A joint makes an exception for two bodies, which a more precise pair can state.
    for Failure { units: [a, b], .. } in failures(scene, &expect) {
        add(&mut expect, [&a.name, &b.name], scene.ruling(&a, &b));
    }
    // What no name can single out is left free. Dropping a pair can expose a broader one.
    loop {
        let failing: BTreeSet<Span> = failures(scene, &expect)
            .iter()
            .map(|failure| failure.span)
            .collect();
        if failing.is_empty() {
            return table(&expect.wishes);
        }
        expect.wishes.retain(|wish| !failing.contains(&wish.span));
    }
}

fn table(wishes: &[Wish]) -> String {
    let mut text = "[expect]\n".to_owned();
    for &verdict in Verdict::ALL.iter().rev() {
        let pairs = wishes.iter().filter(|wish| wish.verdict == verdict);
        let lines: String = pairs
            .map(|wish| {
                format!(
                    "  [{}, {}],\n",
                    quoted(&wish.pair[0].name),
                    quoted(&wish.pair[1].name)
                )
            })
            .collect();
        if !lines.is_empty() {
            text += &format!("{} = [\n{lines}]\n", verdict.word());
        }
    }
    text
}
