//! `maskbox solve`.

use std::cell::Cell;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};

use super::output::{self, Output};
use super::{Exit, Outcome, Shared};
use crate::diagnostic::Diagnostic;
use crate::files::{self, Existing, SceneText};
use crate::filter::Filter;
use crate::scene::{Edit, Owner, Scene};
use crate::scene_file;
use crate::solve::{self, Answer, Naming, Options, Problem, Unsolved};
use crate::text::{Page, Tone, columns, counted, pad};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  maskbox solve game.toml
  maskbox solve game.toml --write
  maskbox solve five-kinds --fewest-bits --no-groups")]
pub struct Arguments {
    /// A scene with kinds and an [expect] table
    scene: PathBuf,
    /// Use as few bits as possible, whatever categories the file has
    #[arg(long)]
    fewest_bits: bool,
    /// Use only categories and masks
    #[arg(long)]
    no_groups: bool,
    /// Put the filters into the file
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    limit: TimeLimit,
}

#[derive(clap::Args)]
pub struct TimeLimit {
    /// Stop searching after this many seconds
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    time_limit: Duration,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("write a number of seconds, such as 2.5")
}

impl TimeLimit {
    /// Shows progress, and runs out with the time or on Ctrl+C.
    pub fn patience(&self) -> impl Fn(usize) -> bool {
        let (limit, start, shown) = (self.time_limit, Instant::now(), Cell::new(Duration::ZERO));
        let (bar, interrupted) = (
            output::progress(limit.as_millis() as u64, "Searching"),
            output::catch_interrupt(),
        );
        move |bits| {
            let spent = start.elapsed();
            if spent > shown.get() + Duration::from_millis(100) {
                shown.set(spent);
                bar.set_position(spent.as_millis() as u64);
                bar.set_message(format!("best so far: {}", counted(bits, "bit")));
            }
            spent < limit && !interrupted()
        }
    }
}

pub fn run(arguments: Arguments, shared: Shared, out: &mut Output) -> Outcome {
    let file = SceneText::open(&arguments.scene)?;
    let scene = file.read(shared.engine)?;
    if arguments.write && file.path.is_none() {
        let problem = Diagnostic::new(format!(
            "{} is not a file, so it cannot be written",
            file.name
        ));
        return Err(problem
            .hint("copy it first, with `maskbox new FILE --from SCENE`")
            .into());
    }
    let options = Options {
        fewest_bits: arguments.fewest_bits,
        groups: !arguments.no_groups,
    };
    let problem = solve::from_expectations(&scene).map_err(|problem| scene.error(problem))?;
    let read = |text: &str| file.read_edited(text, shared.engine);
    let unsolved = |problem| Unsolved {
        problem,
        needed: None,
    };
    let solved = problem.map_err(unsolved).and_then(|problem| {
        let answer = solve::solve(&problem, options, &arguments.limit.patience())?;
        let (solved, naming) =
            solve::rewrite(&scene, &problem, &answer, options, &read).map_err(unsolved)?;
        Ok((problem, answer, naming, solved))
    });
    let (problem, answer, naming, solved) = match solved {
        Ok(solved) => solved,
        Err(unsolved) => return no_solution(&scene, unsolved, shared, out),
    };
    if let Some(path) = file.path.as_ref().filter(|_| arguments.write) {
        if SceneText::of_file(path)?.text != file.text {
            return Err(
                Diagnostic::new(format!("{} changed during the search", file.name))
                    .hint("solve it again")
                    .into(),
            );
        }
        // The answer may rely on an engine that the file does not name.
        let is_own = file
            .read(None)
            .is_ok_and(|own| own.engine() == scene.engine());
        let edit =
            (!is_own).then(|| Edit::set(Owner::Top, "engine", format!("\"{}\"", scene.engine())));
        let text = scene_file::apply(&solved, edit.as_slice())?;
        files::write(path, &file.encoding.encode(&text), Existing::Replace)?;
        let unsolved_rays = scene.rays.len()
            > problem
                .nodes
                .iter()
                .filter(|node| node.pieces[0].def().is_none())
                .count();
        if unsolved_rays || !scene.changes.is_empty() {
            output::remark(
                "any [[change]], and any ray that [expect] does not name, keeps its old bits",
            );
        }
    }
    if shared.json {
        return out.json(&json!({ "bits": answer.bits(), "optimal": answer.optimal, "kinds": kinds(&problem, &answer.filters) }));
    }
    out.page(&page(
        &problem,
        &answer,
        &naming,
        arguments.write.then_some(&file.name),
    ))
}

pub fn no_solution(scene: &Scene, unsolved: Unsolved, shared: Shared, out: &mut Output) -> Outcome {
    if shared.json {
        out.json(&json!({ "bits": unsolved.needed, "optimal": false, "kinds": {}, "error": unsolved.problem.message }))?;
    }
    output::complain(&scene.error(unsolved.problem));
    Ok(Exit::Findings)
}

pub fn kinds(problem: &Problem, filters: &[Filter]) -> Map<String, Value> {
    let entry = |filter: &Filter| json!({ "category": format!("{:#x}", filter.category), "mask": format!("{:#x}", filter.mask), "group": filter.group });
    problem
        .nodes
        .iter()
        .map(|node| node.name.clone())
        .zip(filters.iter().map(entry))
        .collect()
}

fn page(problem: &Problem, answer: &Answer, naming: &Naming, written: Option<&String>) -> Page {
    let mut page = Page::default();
    let proof = if answer.optimal {
        ", which is the fewest possible"
    } else {
        ""
    };
    let (bits, engine) = (counted(answer.bits(), "bit"), problem.engine);
    page.line(
        Tone::Strong,
        format!(
            "These filters use {bits} of {}'s {}{proof}.",
            engine.title(),
            engine.width()
        ),
    )
    .blank();
    let mut table = vec![["", "category", "mask", "group", "accepts"].map(str::to_owned)];
    for (node, filter) in problem.nodes.iter().zip(&answer.filters) {
        let [category, mask] = [filter.category, filter.mask].map(|bits| format!("{bits:#X}"));
        table.push([
            node.name.clone(),
            category,
            mask,
            filter.group.to_string(),
            naming.0.describe(filter.mask),
        ]);
    }
    let widths: [usize; 5] =
        std::array::from_fn(|at| table.iter().map(|row| columns(&row[at])).max().unwrap_or(0) + 2);
    for (at, row) in table.iter().enumerate() {
        let cells = row.iter().zip(widths).map(|(cell, width)| pad(cell, width));
        page.line(
            if at == 0 { Tone::Faint } else { Tone::Plain },
            cells.collect::<String>(),
        );
    }
    let last = written.map_or(
        "Pass --write to put them into the file.".to_owned(),
        |name| format!("Wrote them to {name}."),
    );
    page.blank().line(Tone::Plain, last);
    page
}
