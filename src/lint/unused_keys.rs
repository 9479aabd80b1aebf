//! Settings that have no effect. The reader notices most of them as it goes.

use std::collections::HashSet;

use super::Found;
use super::survey::Survey;
use crate::diagnostic::Diagnostic;
use crate::scene::Lint;

pub fn check(survey: &Survey, lint: Lint) -> Vec<Found> {
    let (scene, profile) = (survey.scene, survey.engine.profile());
    let noted = scene
        .unused
        .iter()
        .filter(|unused| unused.lint == lint && !survey.def_allows(unused.def, lint));
    let mut found: Vec<Found> = noted
        .map(|unused| (unused.def, unused.problem.clone()))
        .collect();
    if lint == Lint::EngineIgnores {
        for piece in survey.suspects(lint).filter(|_| profile.weak_groups) {
            let bits = scene.bits(piece);
            if let Some(span) = bits
                .group
                .span()
                .filter(|_| bits.group.value > 0 && bits.category.value == 0)
            {
                let message = format!(
                    "with category 0, a positive group works in {} only if the shapes were made in a lucky order",
                    profile.title
                );
                found.push((
                    piece.def(),
                    Diagnostic::new(message)
                        .hint("give it a category bit")
                        .at(span),
                ));
            }
        }
        let apart = scene
            .joints
            .iter()
            .filter(|joint| !joint.collide.value && !profile.joints_can_filter);
        found.extend(apart.filter_map(|joint| {
            let message = format!(
                "{} cannot keep jointed bodies from colliding",
                profile.title
            );
            let problem =
                Diagnostic::new(message).hint("put both bodies in one negative group instead");
            Some((None, problem.at(joint.collide.span()?)))
        }));
    }
    // A level with a thousand grouped bodies has made one mistake, not a thousand.
    let mut seen = HashSet::new();
    let text = |problem: &Diagnostic| {
        problem
            .spans
            .first()
            .map(|span| &scene.source.text[span.start..span.end])
    };
    found.retain(|(_, problem)| seen.insert((problem.message.clone(), text(problem))));
    found
}
