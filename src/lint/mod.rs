//! Finds failed expectations and likely mistakes. One file for each lint.

mod decimal_looks_binary;
mod falls_forever;
mod group_overrides_mask;
mod hex_looks_decimal;
mod index_as_bits;
mod lone_group;
mod meets_nothing;
mod no_dynamic_body;
mod one_sided_mask;
mod survey;
#[cfg(test)]
mod tests;
mod tunnel_risk;
mod unused_bit;
mod unused_keys;

use crate::diagnostic::{Diagnostic, Span};
use crate::explain::failures;
use crate::filter::Verdict;
use crate::scene::{DefId, Lint, Scene};
use crate::text::Word;
use survey::Survey;

#[derive(Clone, Debug)]
pub struct Finding {
    /// `None` for a failed expectation.
    pub lint: Option<Lint>,
    pub problem: Diagnostic,
    /// The tables or kinds that it is about.
    pub defs: Vec<DefId>,
}

impl Finding {
    pub fn name(&self) -> &'static str {
        self.lint.map_or("expect", Word::word)
    }

    pub fn span(&self) -> Span {
        self.problem.spans.first().copied().unwrap_or_default()
    }
}

/// A lint's finding, before it is given the lint's name.
type Found = (Option<DefId>, Diagnostic);

/// Failed expectations, then lints, each in the order of the file.
pub fn check(scene: &Scene) -> Vec<Finding> {
    let mut findings = expectations(scene);
    findings.extend(only(scene, Lint::ALL));
    findings
}

/// Runs `lints` in the order given; spelling lints quieten those that follow.
pub fn only(scene: &Scene, lints: &[Lint]) -> Vec<Finding> {
    let survey = Survey::new(scene);
    let mut findings = Vec::new();
    for &lint in lints {
        let found = match lint {
            Lint::IndexAsBits => index_as_bits::check(&survey),
            Lint::DecimalLooksBinary => decimal_looks_binary::check(&survey),
            Lint::HexLooksDecimal => hex_looks_decimal::check(&survey),
            Lint::OneSidedMask => one_sided_mask::check(&survey),
            Lint::FallsForever => falls_forever::check(&survey),
            Lint::MeetsNothing => meets_nothing::check(&survey),
            Lint::UnusedBit => unused_bit::check(&survey),
            Lint::LoneGroup => lone_group::check(&survey),
            Lint::GroupOverridesMask => group_overrides_mask::check(&survey),
            Lint::NoDynamicBody => no_dynamic_body::check(&survey),
            Lint::TunnelRisk => tunnel_risk::check(&survey),
            Lint::EngineIgnores | Lint::ShadowedGeometry => unused_keys::check(&survey, lint),
        };

        let found = found.into_iter().filter(|_| !scene.allow.contains(&lint));
        findings.extend(found.map(|(def, problem)| Finding {
            lint: Some(lint),
            problem,
            defs: def.into_iter().collect(),
        }));
    }
    findings.sort_by_key(Finding::span);
    findings
}

fn expectations(scene: &Scene) -> Vec<Finding> {
    let finding = |failure: crate::explain::Failure| {
        let pair = failure.pair(scene);
        let [a, b] = pair.names();
        let wanted = match failure.wanted {
            Verdict::OneWay => format!("`one-way` with {a} affected"),
            verdict => format!("`{verdict}`"),
        };
        let message = format!(
            "expected {wanted}, but it is `{}`. {}",
            pair.ruling.verdict,
            pair.headline()
        );
        let word = |name: &str| match name
            .chars()
            .all(|c| c.is_alphanumeric() || "-_./#".contains(c))
        {
            true => name.to_owned(),
            false => format!("'{}'", name.replace('\'', "'\\''")),
        };
        let command = [scene.source.name.as_str(), a, b].map(word).join(" ");
        Finding {
            lint: None,
            problem: Diagnostic::new(message)
                .fix(format!(
                    "`maskbox explain {command}` lists the edits that change it"
                ))
                .at(failure.span),
            defs: failure.units.iter().filter_map(|unit| unit.def()).collect(),
        }
    };
    failures(scene, &scene.expect)
        .into_iter()
        .map(finding)
        .collect()
}
