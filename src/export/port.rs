//! Finds filters that give a scene's verdicts under another engine's rule.

use crate::diagnostic::Diagnostic;
use crate::filter::{BodyType, Engine, Filter, Groups, Link, Side, judge};
use crate::scene::{Piece, Scene};
use crate::solve::{self, MOST_NODES, Naming, Node, Options, Patience, Problem, Unsolved, Want};

pub struct Port {
    pub problem: Problem,
    pub filters: Vec<Filter>,
    pub naming: Naming,
    /// Whether the scene's own bits would not do.
    pub solved_again: bool,
}

fn cannot(message: String, fix: &str) -> Unsolved {
    Unsolved {
        problem: Diagnostic::new(message).hint(fix),
        needed: None,
    }
}

pub fn port(scene: &Scene, engine: Engine, patience: Patience) -> Result<Port, Unsolved> {
    // A game may make two of a body that the scene has only once, so they too should meet alike.
    let attempt = |twins| port_for(scene, problem(scene, engine, twins)?, patience);
    attempt(true).or_else(|_| attempt(false))
}

fn port_for(scene: &Scene, mut problem: Problem, patience: Patience) -> Result<Port, Unsolved> {
    let engine = problem.engine;
    let carried: Vec<Filter> = problem
        .nodes
        .iter()
        .map(|node| carry(scene, engine, node.side.filter))
        .collect();
    let fits = |(_, bits): &(String, u64)| *bits <= engine.all_bits();
    let mut names: Vec<_> = scene
        .vocabulary
        .names
        .iter()
        .filter(|name| fits(name))
        .cloned()
        .collect();
    let in_range = |filter: &Filter| engine.profile().groups.range().contains(&filter.group);
    let violation = problem.violation(&carried);
    let solved_again = violation.is_some() || !carried.iter().all(in_range);
    let mut filters = carried;
    if solved_again {
        let options = Options {
            fewest_bits: false,
            groups: true,
        };
        // Keeping the categories is worth a construction, but not a search.
        let kept = solve::solve(&problem, options, &|_| false);
        if kept.is_err() || problem.nodes.iter().any(|node| node.category.is_none()) {
            names.clear();
        }
        problem
            .nodes
            .iter_mut()
            .for_each(|node| node.category = None);
        let answer = kept
            .or_else(|_| solve::solve(&problem, options, patience))
            .map_err(|mut unsolved| {
                if let Some([a, b]) = violation.map(|pair| pair.map(|at| &problem.nodes[at].name)) {
                    unsolved.problem.message = format!(
                        "{a} and {b} need other bits, but {}",
                        unsolved.problem.message
                    );
                }
                unsolved
            })?;
        filters = answer.filters;
    }
    check_bodies(scene, &problem, &filters)?;
    Ok(Port {
        naming: Naming::new(&problem, &filters, &names),
        problem,
        filters,
        solved_again,
    })
}

/// A node for each distinct side of each row, and one for each ray.
fn nodes(scene: &Scene, engine: Engine) -> Vec<Node> {
    let rays = scene.ray_rows();
    let mut nodes: Vec<Node> = Vec::new();
    for row in scene.rows().into_iter().chain(rays) {
        for piece in scene.distinct(&row.unit) {
            let side = scene.side(piece);
            let fits = side.filter.category <= engine.all_bits()
                && !scene.vocabulary.is_mostly_set(side.filter.category);
            nodes.push(Node {
                name: if row.sides.len() == 1 {
                    row.unit.name.clone()
                } else {
                    scene.piece_name(piece)
                },
                category: fits.then_some(side.filter.category),
                pieces: vec![piece],
                side,
            });
        }
    }
    nodes
}

fn problem(scene: &Scene, engine: Engine, twins: bool) -> Result<Problem, Unsolved> {
    let mut nodes = nodes(scene, engine);
    if nodes.len() > MOST_NODES {
        return Err(cannot(
            format!(
                "there are {} filters to export; the limit is {MOST_NODES}",
                nodes.len()
            ),
            "give the bodies kinds",
        ));
    }
    let sides: Vec<Side> = nodes.iter().map(|node| node.side).collect();
    for node in nodes.iter_mut().filter(|node| {
        node.side.body_type == BodyType::Kinematic && !engine.profile().has_kinematic
    }) {
        node.side.body_type = BodyType::Static;
    }
    let mut problem = Problem::new(engine, nodes);
    for [a, b] in problem.pairs() {
        let mut pieces = [a, b].map(|at| problem.nodes[at].pieces[0].body());
        let is_kind = [a, b]
            .iter()
            .any(|&at| scene.kinds.contains_key(&problem.nodes[at].name));
        pieces[0] = pieces[0].filter(|_| !is_kind);
        // Where a joint cannot keep two bodies apart, their filters have to.
        let link = Some(scene.link(pieces[0], pieces[1]))
            .filter(|&link| link == Link::Jointed && !engine.profile().joints_can_filter);
        let ruling = judge(
            scene.engine(),
            &sides[a],
            &sides[b],
            link.unwrap_or(Link::Apart),
        );
        let alone = !twins && scene.link(pieces[0], pieces[1]) == Link::SameBody;
        if !alone && !problem.want([a, b], Want::of(ruling)) {
            let [a, b] = [a, b].map(|at| &problem.nodes[at].name);
            let message = format!(
                "{a} and {b} are `{}` in {}, and no filters give that in {}",
                ruling.verdict,
                scene.engine().title(),
                engine.title()
            );
            return Err(cannot(
                message,
                "change that pair's masks, body types or sensors first",
            ));
        }
    }
    Ok(problem)
}

/// The same filter as near as `engine` can write it.
fn carry(scene: &Scene, engine: Engine, filter: Filter) -> Filter {
    let resize = |bits: u64| match scene.vocabulary.is_mostly_set(bits) {
        true => engine.all_bits() & (bits | !scene.engine().all_bits()),
        false => engine.all_bits() & bits,
    };
    let group = match (
        scene.engine().group_says(&filter, &filter),
        engine.profile().groups,
    ) {
        (Some(false), Groups::Unsigned) => filter.group.saturating_abs(),
        (Some(false), Groups::Signed(_)) => -filter.group.saturating_abs(),
        (Some(true), Groups::Signed(_)) => filter.group,
        _ => 0,
    };
    Filter {
        category: resize(filter.category),
        mask: resize(filter.mask),
        group,
    }
}

impl Port {
    /// The node whose filter a piece gets.
    pub fn node_of(&self, scene: &Scene, piece: Piece) -> usize {
        node_of(scene, &self.problem, piece)
    }
}

fn node_of(scene: &Scene, problem: &Problem, piece: Piece) -> usize {
    let likeness = |at: &usize| {
        let other = problem.nodes[*at].pieces[0];
        let shared = other.body().is_none() || scene.kinds.contains_key(&problem.nodes[*at].name);
        (
            scene.side(other) == scene.side(piece),
            other.def() == piece.def(),
            shared,
            scene.kind_of(other) == scene.kind_of(piece),
        )
    };
    (0..problem.len()).max_by_key(likeness).unwrap_or(0)
}

/// Refuses what the target cannot do to whole bodies: joints that filter, and shapes that differ.
fn check_bodies(scene: &Scene, problem: &Problem, filters: &[Filter]) -> Result<(), Unsolved> {
    let (profile, title) = (problem.engine.profile(), problem.engine.title());
    let ruling = |pair: [usize; 2], link| {
        let [a, b] = pair.map(|at| Side {
            filter: filters[at],
            ..problem.nodes[at].side
        });
        judge(problem.engine, &a, &b, link)
    };
    for joint in scene.joints.iter().filter(|joint| !joint.collide.value) {
        let [a, b] = joint.between.map(|body| scene.body_unit(body));
        for (&first, &second) in a
            .pieces
            .iter()
            .flat_map(|first| b.pieces.iter().map(move |second| (first, second)))
        {
            let wanted = judge(
                scene.engine(),
                &scene.side(first),
                &scene.side(second),
                Link::Jointed,
            )
            .verdict;
            let link = if profile.joints_can_filter {
                Link::Jointed
            } else {
                Link::Apart
            };
            if ruling(
                [first, second].map(|piece| node_of(scene, problem, piece)),
                link,
            )
            .verdict
                != wanted
            {
                let message = format!(
                    "with the joint {}, {} and {} are `{wanted}`, and a joint cannot give that in {title}",
                    joint.name, a.name, b.name
                );
                return Err(cannot(
                    message,
                    "write `collide = true` on the joint, and keep them apart by a group or masks",
                ));
            }
        }
    }
    for def in (0..scene.defs.len())
        .filter(|&def| !profile.filters_per_shape && scene.defs[def].shapes.len() > 1)
    {
        let pieces = scene.whole(def).pieces;
        let nodes: Vec<usize> = pieces
            .iter()
            .map(|&piece| node_of(scene, problem, piece))
            .collect();
        for (&piece, &node) in pieces.iter().zip(&nodes) {
            let differs = |&other: &usize| {
                let [own, body] = [node, nodes[0]].map(|from| {
                    problem
                        .ruling([node, other], [filters[from], filters[other]])
                        .verdict
                });
                own != body && !nodes.contains(&other)
            };
            if let Some(other) = (0..problem.len()).find(differs) {
                let message = format!(
                    "{} and {} need a filter on one shape, but {title} filters whole bodies",
                    scene.piece_name(piece),
                    problem.nodes[other].name
                );
                return Err(cannot(message, "make the shape a body of its own"));
            }
        }
    }
    Ok(())
}
