//! Lays an explanation out, for people and as JSON.

use serde_json::{Value, json};

use super::{Fix, Pair};
use crate::filter::{Engine, MaskRule, Verdict, each_bit};
use crate::scene::{Edit, Key, Row, Scene, Setting};
use crate::text::{Page, Tone, Word, columns, listed, pad};

impl Verdict {
    pub(crate) fn tone(self) -> Tone {
        match self {
            Self::Collide => Tone::Good,
            Self::Pass => Tone::Bad,
            _ => Tone::Notice,
        }
    }
}

impl Pair<'_> {
    /// Both ANDs in columns.
    pub fn sums(&self, page: &mut Page) {
        let (scene, names, counts) = (self.scene, self.shape_names(), self.mask_counts());
        let bits = self.deciding.map(|piece| scene.bits(piece));
        let width = names.iter().map(|name| columns(name)).max().unwrap_or(0) + " category".len();
        let (digits, words) = (scene.digits(), &scene.vocabulary);
        let low = u64::MAX >> (64 - digits);
        let number = |value: u64| match digits {
            ..=16 => format!(
                "{}{:0digits$b}",
                if value > low { '…' } else { ' ' },
                value & low
            ),
            _ => format!(" 0x{value:00$X}", scene.engine().width() as usize / 4),
        };
        let line = |page: &mut Page, sign: &str, label: String, bits: Setting<u64>| {
            let named =
                !words.names.is_empty() || words.is_mostly_set(bits.value) || bits.value > low;
            let meaning = if named {
                words.describe(bits.value)
            } else {
                format!("= {}", bits.value)
            };
            page.line(Tone::Plain, format!("{sign} {} ", pad(&label, width)));
            page.add(Tone::Strong, number(bits.value))
                .add(Tone::Plain, format!("  {meaning}"));
            if bits.is_default() {
                page.add(Tone::Notice, " (default)");
            }
        };
        for (this, other) in [(0, 1), (1, 0)] {
            line(page, " ", format!("{} mask", names[this]), bits[this].mask);
            line(
                page,
                "&",
                format!("{} category", names[other]),
                bits[other].category,
            );
            let shared = bits[this].mask.value & bits[other].category.value;
            let (tone, answer) = if shared == 0 {
                (Tone::Bad, "refuses")
            } else {
                (Tone::Good, "accepts")
            };
            page.line(Tone::Plain, format!("= {} ", pad("", width)));
            page.add(
                tone,
                format!(
                    "{}  {} {answer} {}",
                    number(shared),
                    names[this],
                    names[other]
                ),
            );
            if !counts[this] {
                page.add(Tone::Faint, " (has no say)");
            }
            page.blank();
        }
        page.0.pop();
    }

    /// How the engine combines the two answers, and what the groups have to do with it.
    pub fn rule(&self) -> String {
        let engine = self.scene.engine();
        let rule = match engine.profile().masks {
            _ if self.ray().is_some() && self.mask_counts() != [true; 2] => {
                "only the ray's mask counts"
            }
            MaskRule::Both => "both must accept",
            MaskRule::Either => "one that accepts is enough",
            MaskRule::EachSide => "each that can react goes by its own mask",
        };
        let groups = match self.sides().map(|side| side.filter.group) {
            [0, 0] => String::new(),
            _ if !engine.has_groups() => " It has no groups.".to_owned(),
            _ if self.ray().is_some() && !engine.profile().ray_has_group => {
                " Groups do not apply to rays.".to_owned()
            }
            [a, b] if a != b => format!(" The groups, {a} and {b}, differ, so they do not count."),
            [group, _] => format!(" But first it asks the shared group, {group}."),
        };
        format!("In {}, {rule}.{groups}", engine.title())
    }

    pub fn page(&self, fixes: &[Fix]) -> Page {
        let mut page = Page::default();
        page.line(Tone::Strong, self.headline()).blank();
        self.sums(&mut page);
        page.blank().line(Tone::Plain, self.rule());
        page.blank()
            .line(Tone::Plain, "Verdict: ")
            .add(self.ruling.verdict.tone(), self.ruling.verdict.word());
        for (blocker, reason) in self.reasons() {
            page.line(Tone::Plain, "  blocked by ")
                .add(Tone::Bad, blocker.word())
                .add(Tone::Plain, format!(": {reason}"));
        }
        if fixes.is_empty() && self.rows.iter().any(|row| row.kind.is_some()) {
            page.blank().line(
                Tone::Plain,
                "The kind's bodies set their own type, so ask about one of them by name for a fix.",
            );
        } else if !fixes.is_empty() {
            page.blank()
                .line(Tone::Strong, "To change that, make one of these edits:");
        }
        for (number, fix) in (1..).zip(fixes) {
            for (at, edit) in fix.edits.iter().enumerate() {
                let lead = if at == 0 {
                    format!("  {number}. ")
                } else {
                    "     and ".to_owned()
                };
                page.line(Tone::Plain, lead)
                    .add(Tone::Good, describe(self.scene, edit));
                page.add(Tone::Faint, self.whereabouts(edit));
            }
            page.line(Tone::Faint, format!("     {}", fix.consequences()));
        }
        for (at, note) in self.notes().into_iter().enumerate() {
            if at == 0 {
                page.blank();
            }
            page.line(Tone::Notice, "Note: ").add(Tone::Plain, note);
        }
        page
    }

    /// The line to edit, and for LÖVE's `setMask`, the call that says the same.
    fn whereabouts(&self, edit: &Edit) -> String {
        let (scene, Edit::Set { owner, key, value }) = (self.scene, edit) else {
            return String::new();
        };
        let word = Key::from_word(key).unwrap_or(Key::Mask);
        let pieces = self.rows.iter().flat_map(|row| &row.unit.pieces);
        let written = pieces
            .filter_map(|&piece| scene.origin(piece, word))
            .find(|origin| origin.owner == *owner);
        let line = written
            .filter(|_| !scene.source.name.is_empty())
            .map(|origin| format!("line {}", scene.source.line_of(origin.span)));
        let ignored = (*key == "ignores" && scene.engine() == Engine::Love)
            .then(|| crate::scene_file::bits_of(&scene.vocabulary, value))
            .flatten();
        let call = ignored.map(|bits| {
            let layers: Vec<String> = each_bit(bits)
                .map(|bit| (bit.ilog2() + 1).to_string())
                .collect();
            format!("in LÖVE, fixture:setMask({})", layers.join(", "))
        });
        let parts: Vec<String> = line.into_iter().chain(call).collect();
        if parts.is_empty() {
            String::new()
        } else {
            format!("  ({})", parts.join("; "))
        }
    }

    pub fn json(&self, fixes: &[Fix]) -> Value {
        let edit = |edit: &Edit| {
            let Edit::Set { owner, key, value } = edit else {
                return None;
            };
            let (table, name) = self.scene.owner_name(*owner);
            Some(json!({ "table": table, "name": name, "key": key, "value": value }))
        };
        let fix = |fix: &Fix| {
            json!({
                "edits": fix.edits.iter().filter_map(edit).collect::<Vec<_>>(),
                "verdict": fix.verdict.word(),
                "also_changes": fix.also_changes.iter().map(|knock| &knock.names).collect::<Vec<_>>(),
            })
        };
        let mut answer = self.brief_json();
        answer["fixes"] = fixes.iter().map(fix).collect();
        answer["notes"] = json!(self.notes());
        answer
    }

    fn brief_json(&self) -> Value {
        json!({
            "a": self.names()[0],
            "b": self.names()[1],
            "summary": self.headline(),
            "verdict": self.ruling.verdict.word(),
            "blockers": self.ruling.blockers().iter().map(|blocker| blocker.word()).collect::<Vec<_>>(),
            "affected": self.affected(),
        })
    }
}

/// "kind block: mask = 0b011".
fn describe(scene: &Scene, edit: &Edit) -> String {
    let Edit::Set { owner, key, value } = edit else {
        return String::new();
    };
    let (table, name) = scene.owner_name(*owner);
    format!("{table} {name}: {key} = {value}")
}

impl Fix {
    pub fn summary(&self, scene: &Scene) -> String {
        self.edits
            .iter()
            .map(|edit| describe(scene, edit))
            .collect::<Vec<_>>()
            .join(" and ")
    }

    pub fn consequences(&self) -> String {
        let knocks = self.also_changes.iter().map(|knock| {
            format!(
                "{} with {} ({})",
                knock.names[0], knock.names[1], knock.verdict
            )
        });
        match self.also_changes.len() {
            0 => format!("gives {}, and changes nothing else", self.verdict),
            _ => format!(
                "gives {}; also changes {}",
                self.verdict,
                listed(knocks, "and")
            ),
        }
    }
}

/// `subject` with each row and ray, but for the row that is only itself.
pub fn with_everything<'a>(scene: &'a Scene, subject: &Row, rows: &[Row]) -> Vec<Pair<'a>> {
    let rays = scene.ray_rows();
    let is_ray = subject.unit.def().is_none();
    let all = rows.iter().cloned().chain(rays.filter(|_| !is_ray));
    let others = all.filter(|row| {
        subject.kind.is_some()
            || subject.unit.body().is_none()
            || row.unit.pieces != subject.unit.pieces
    });
    let others = others.map(|mut row| {
        // A row of several bodies is about the others in it, whichever one stands for it.
        if row.members.len() > 1 {
            row.unit = row.unit.on(None);
        }
        Pair::new(scene, subject.clone(), row)
    });
    let mut pairs: Vec<Pair> = others.collect();
    let joints = scene.joints.iter().filter(|joint| !joint.collide.value);
    for [a, b] in joints.flat_map(|joint| [joint.between, [joint.between[1], joint.between[0]]]) {
        if subject.unit.body() == Some(a)
            && pairs.iter().all(|pair| pair.rows[1].unit.body() != Some(b))
        {
            pairs.push(Pair::new(
                scene,
                subject.clone(),
                scene.row(scene.body_unit(b)),
            ));
        }
    }
    pairs
}

/// All that `subject` meets and misses.
pub fn overview(scene: &Scene, subject: &Row, rows: &[Row]) -> Page {
    let pairs = with_everything(scene, subject, rows);
    let met = listed(
        pairs
            .iter()
            .filter(|pair| pair.ruling.meets())
            .map(|pair| pair.names()[1]),
        "and",
    );
    let mut page = Page::default();
    page.line(
        Tone::Strong,
        format!(
            "{} meets {}.",
            subject.unit.name,
            if met.is_empty() { "nothing" } else { &met }
        ),
    )
    .blank();
    let width = pairs
        .iter()
        .map(|pair| columns(pair.names()[1]))
        .max()
        .unwrap_or(0);
    for &verdict in Verdict::ALL.iter().rev() {
        for pair in pairs.iter().filter(|pair| pair.ruling.verdict == verdict) {
            page.line(verdict.tone(), format!("  {verdict:8}"))
                .add(Tone::Strong, pad(pair.names()[1], width));
            page.add(Tone::Plain, format!("  {}", pair.cause()));
        }
    }
    page
}

pub fn overview_json(scene: &Scene, subject: &Row, rows: &[Row]) -> Value {
    let pairs = with_everything(scene, subject, rows);
    let names = |meets: bool| -> Vec<&str> {
        pairs
            .iter()
            .filter(|pair| pair.ruling.meets() == meets)
            .map(|pair| pair.names()[1])
            .collect()
    };
    json!({
        "name": subject.unit.name,
        "meets": names(true),
        "misses": names(false),
        "pairs": pairs.iter().map(Pair::brief_json).collect::<Vec<_>>(),
    })
}
