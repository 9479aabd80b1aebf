//! Turns a scene's kinds and `[expect]` into a problem.

use std::collections::HashSet;

use super::problem::{Node, Problem, Want};
use crate::diagnostic::{Diagnostic, Span};
use crate::filter::{Blocker, Filter, Link, Side, Verdict, judge};
use crate::scene::{Piece, Row, Scene, Selector, Wish};

pub const MOST_NODES: usize = 1000;

/// A problem, or why a wish is beyond any filters. The outer error is a fault in the input.
pub fn from_expectations(scene: &Scene) -> Result<Result<Problem, Diagnostic>, Diagnostic> {
    if scene.expect.wishes.is_empty() && scene.expect.others.is_none() {
        let fix = "say who collides, as in [expect] collide = [[\"player\", \"wall\"]] and others = \"pass\"";
        return Err(Diagnostic::new(format!(
            "{} has no [expect] to solve for",
            scene.source.name
        ))
        .hint(fix));
    }
    let rows = rows(scene);
    if rows.len() > MOST_NODES {
        let message = format!(
            "there are {} filters to find; the limit is {MOST_NODES}",
            rows.len()
        );
        return Err(Diagnostic::new(message).hint("give the bodies kinds"));
    }
    let mut problem = Problem::new(
        scene.engine(),
        rows.iter().map(|row| node(scene, row)).collect(),
    );
    problem.reserved = scene.vocabulary.named_bits();
    let mut chosen: Vec<Vec<Option<(usize, Want, Span)>>> =
        vec![vec![None; rows.len()]; rows.len()];
    // The most precise go first, and settle a pair before a broader wish can.
    let mut wishes: Vec<&Wish> = scene.expect.wishes.iter().collect();
    wishes.sort_by_key(|wish| std::cmp::Reverse(wish.precision()));
    for wish in wishes {
        let [firsts, seconds] = wish.pair.each_ref().map(|name| {
            (0..rows.len())
                .filter(|&at| covers(scene, name, &rows[at]))
                .collect::<Vec<_>>()
        });
        for (a, b) in firsts
            .iter()
            .flat_map(|&a| seconds.iter().map(move |&b| (a, b)))
        {
            let want = Want(wish.verdict, wish.verdict == Verdict::OneWay);
            let (want, slot) = (
                if a > b { want.flipped() } else { want },
                &mut chosen[a.min(b)][a.max(b)],
            );
            let (rank, known, span) = *slot.get_or_insert((wish.precision(), want, wish.span));
            if known != want && rank == wish.precision() && span != wish.span {
                let [a, b] = [a, b].map(|at| &rows[at].unit.name);
                let message = match known.0 == want.0 {
                    true => format!("{a} and {b} are listed as `one-way` in both directions"),
                    false => format!(
                        "{a} and {b} are listed as both `{}` and `{}`",
                        known.0, want.0
                    ),
                };
                return Err(Diagnostic::new(message)
                    .hint("remove one of the two")
                    .at(wish.span)
                    .at(span));
            }
        }
    }
    for [a, b] in problem.pairs() {
        let link = scene.row_link(&rows[a], &rows[b]);
        let filter = Filter {
            category: 1,
            mask: 1,
            group: 0,
        };
        let [first, second] = [a, b].map(|at| Side {
            filter,
            ..problem.nodes[at].side
        });
        let at_best = judge(scene.engine(), &first, &second, link);
        let exempt = at_best.blocked_by(Blocker::BodyTypes)
            || link == Link::SameBody
            || [a, b].iter().any(|&at| rows[at].unit.def().is_none());
        let others = scene
            .expect
            .others
            .filter(|_| !exempt)
            .map(|(verdict, span)| (0, Want(verdict, false), span));
        let Some((_, want, span)) = chosen[a][b].or(others) else {
            continue;
        };
        // A wish about a kind also covers each of its bodies with itself, which means nothing.
        if !at_best.meets() && (want.0 == Verdict::Pass || link == Link::SameBody) {
            continue;
        }
        if !at_best.meets() || !problem.want([a, b], want) {
            let [a, b] = [a, b].map(|at| &rows[at].unit.name);
            let obstacle = match at_best.blockers().first() {
                Some(blocker) => format!("they are blocked by {blocker}"),
                None => format!("when they accept each other it is `{}`", at_best.verdict),
            };
            let message = format!(
                "no filters make {a} and {b} `{}` in {}: {obstacle}",
                want.0,
                scene.engine().title()
            );
            return Ok(Err(Diagnostic::new(message)
                .hint("change the wish, or the types, sensors or joint")
                .at(span)));
        }
    }
    Ok(Ok(problem))
}

/// The matrix's rows, with a row of its own for each body or ray that a wish singles out.
fn rows(scene: &Scene) -> Vec<Row> {
    let names = || scene.expect.wishes.iter().flat_map(|wish| &wish.pair);
    let singled_out: HashSet<usize> = names()
        .filter(|name| name.kind.is_none())
        .filter_map(|name| name.table)
        .collect();
    let (mut rows, mut extra) = (scene.rows(), Vec::new());
    for row in rows.iter_mut().filter(|row| row.members.len() > 1) {
        let (apart, rest): (Vec<usize>, Vec<usize>) = row
            .members
            .iter()
            .partition(|def| singled_out.contains(def));
        extra.extend(
            apart
                .into_iter()
                .flat_map(|def| scene.parts_in(row, def))
                .map(|part| scene.row(part)),
        );
        if let Some(part) = rest
            .first()
            .and_then(|&def| scene.parts_in(row, def).next())
        {
            row.unit.pieces = part.on(None).pieces;
        }
        row.members = rest;
    }
    // A kind whose shapes all have kinds of their own has no filter to find.
    let has_filter = |row: &Row| {
        let of_kind = |&piece: &Piece| scene.kind_of(piece) == row.kind;
        if row.kind.is_some() {
            row.unit.pieces.iter().any(of_kind)
        } else {
            !row.members.is_empty()
        }
    };
    rows.retain(has_filter);
    let rays = (0..scene.rays.len()).filter(|&ray| names().any(|name| name.ray == Some(ray)));
    rows.into_iter()
        .chain(extra)
        .chain(rays.map(|ray| scene.row(scene.ray_unit(ray))))
        .collect()
}

fn covers(scene: &Scene, name: &Selector, row: &Row) -> bool {
    let by_piece = || {
        row.unit
            .pieces
            .iter()
            .any(|&piece| name.covers(scene, piece.on(piece.body().or(name.copy))))
    };
    match row.kind {
        Some(_) => {
            (name.kind == row.kind && name.shape.is_none())
                || (row.members.len() == 1 && by_piece())
        }
        None => by_piece(),
    }
}

fn node(scene: &Scene, row: &Row) -> Node {
    let own = row.kind.and_then(|kind| {
        scene.narrow(
            &Selector {
                kind: Some(kind),
                ..Selector::default()
            },
            kind,
        )
    });
    let parts = own
        .into_iter()
        .chain(row.members.iter().flat_map(|&def| scene.parts_in(row, def)));
    let mut pieces: Vec<Piece> = parts.flat_map(|part| part.pieces).collect();
    if pieces.is_empty() {
        pieces.clone_from(&row.unit.pieces);
    }
    let category = scene.bits(row.unit.pieces[0]).category;
    let named = scene
        .vocabulary
        .names
        .iter()
        .find(|(name, _)| *name == row.unit.name);
    Node {
        name: row.unit.name.clone(),
        // A solid shape gives a body its strongest verdict.
        side: row
            .sides
            .iter()
            .copied()
            .min_by_key(|side| side.role)
            .unwrap_or(scene.side(pieces[0])),
        category: (!category.is_default())
            .then_some(category.value)
            .or(named.map(|(_, bits)| *bits)),
        pieces,
    }
}
