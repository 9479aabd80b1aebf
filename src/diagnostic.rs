//! Problems with a place in a file, a cause and a fix.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::text::{printable, shorten};

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl From<Range<usize>> for Span {
    fn from(Range { start, end }: Range<usize>) -> Self {
        Self { start, end }
    }
}

/// The text of a scene and the name that messages call it by.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            text: text.into(),
            line_starts: OnceLock::new(),
        })
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let after_breaks = self.text.match_indices('\n').map(|(at, _)| at + 1);
            std::iter::once(0).chain(after_breaks).collect()
        })
    }

    /// The line, counted from 1, on which `span` starts.
    pub fn line_of(&self, span: Span) -> usize {
        self.line_starts().partition_point(|&at| at <= span.start)
    }

    /// The first line of `span`, cut to a readable length, and where `span` lies in it.
    fn excerpt(&self, span: Span) -> (&str, Range<usize>) {
        const REACH: usize = 400;
        let text = &self.text;
        let start = text.floor_char_boundary(span.start);
        let line_start = self.line_starts()[self.line_of(span) - 1];
        let from = text.floor_char_boundary(line_start.max(start.saturating_sub(REACH)));
        let rest = &text[start..text.floor_char_boundary(start + REACH)];
        let to = start + rest.find(['\r', '\n']).unwrap_or(rest.len());
        let end = text.ceil_char_boundary(span.end.clamp(start, to));
        (&text[from..to], start - from..end - from)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagnostic {
    pub message: String,
    pub fix: Option<String>,
    /// The place at fault first, then any places that it conflicts with.
    pub spans: Vec<Span>,
}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            ..Self::default()
        }
    }

    pub fn fix(mut self, fix: impl Into<Option<String>>) -> Self {
        self.fix = fix.into().or(self.fix);
        self
    }

    pub fn hint(self, fix: &str) -> Self {
        self.fix(fix.to_owned())
    }

    pub fn at(mut self, span: Span) -> Self {
        self.spans.push(span);
        self
    }

    /// The message, the source lines with carets and the fix, with ANSI colours.
    pub fn render(&self, source: Option<&Source>, warning: bool, id: Option<&str>) -> String {
        let safe = |text: &str| printable(&shorten(text, 1000)).into_owned();
        let level = if warning {
            Level::WARNING
        } else {
            Level::ERROR
        };
        let mut title = level.primary_title(safe(&self.message));
        if let Some(id) = id {
            title = title.id(id);
        }
        let mut group = Group::with_title(title);
        if let Some(source) = source {
            for &span in &self.spans {
                let (line, marked) = source.excerpt(span);
                // Same length in bytes, so the carets stay put.
                let line = line.replace(|c| matches!(c, '\u{80}'..='\u{9f}'), "¿");
                let snippet = Snippet::source(line)
                    .line_start(source.line_of(span))
                    .path(safe(&source.name))
                    .annotation(AnnotationKind::Primary.span(marked));
                group = group.element(snippet);
            }
        }
        if let Some(fix) = &self.fix {
            group = group.element(Level::HELP.with_name("fix").message(safe(fix)));
        }
        Renderer::styled().render(&[group])
    }
}

/// Why a scene could not be loaded or used. Displays each mistake with its line and fix.
#[derive(Clone, Debug)]
pub struct Error {
    pub(crate) source: Option<Arc<Source>>,
    pub(crate) problems: Vec<Diagnostic>,
}

impl Error {
    pub(crate) fn in_source(source: &Arc<Source>, mut problems: Vec<Diagnostic>) -> Self {
        problems.sort_by_key(|problem| problem.spans.first().copied());
        problems.dedup();
        let source = Some(source.clone());
        Self { source, problems }
    }

    /// The first cause and its fix, on one line.
    pub(crate) fn summary(&self) -> String {
        let first = self.problems.first().into_iter();
        let parts: Vec<&str> = first
            .flat_map(|first| [Some(&*first.message), first.fix.as_deref()])
            .flatten()
            .collect();
        parts.join("; ")
    }

    pub(crate) fn coloured(&self) -> String {
        const MOST: usize = 50;
        let render = |problem: &Diagnostic| problem.render(self.source.as_deref(), false, None);
        let mut blocks: Vec<String> = self.problems.iter().take(MOST).map(render).collect();
        if self.problems.len() > MOST {
            blocks.push(format!("and {} more", self.problems.len() - MOST));
        }
        blocks.join("\n\n")
    }
}

impl From<Diagnostic> for Error {
    fn from(problem: Diagnostic) -> Self {
        Self {
            source: None,
            problems: vec![problem],
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        anstream::adapter::strip_str(&self.coloured()).fmt(f)
    }
}

impl std::error::Error for Error {}
