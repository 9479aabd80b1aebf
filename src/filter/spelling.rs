//! Writes bits back in the notation that their author chose.

use super::bits::is_name_char;
use super::{Vocabulary, each_bit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Decimal,
    /// Decimal, negative when the top bit is set.
    Signed,
    Hex {
        digits: usize,
        upper: bool,
    },
    /// With `0b` and at least this many digits.
    Binary(usize),
    /// A quoted run of at least this many binary digits.
    Digits(usize),
    Layers,
    Shifts,
    Names,
    /// "all" or "none", which say nothing about how other values should look.
    Keyword,
}

impl Notation {
    pub fn binary_digits(self) -> Option<usize> {
        match self {
            Self::Binary(digits) | Self::Digits(digits) => Some(digits),
            _ => None,
        }
    }

    /// The notation of an integer literal such as `0x0F` or `-2`.
    pub fn of_literal(text: &str) -> Self {
        let digits = text.replace('_', "").len().saturating_sub(2);
        match text.get(..2).map(str::to_ascii_lowercase).as_deref() {
            Some("0b") => Self::Binary(digits),
            Some("0x" | "0o") => Self::Hex {
                digits,
                upper: !text[2..].contains(|c: char| c.is_ascii_lowercase()),
            },
            _ if text.starts_with('-') => Self::Signed,
            _ => Self::Decimal,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spelling {
    pub notation: Notation,
    pub quoted: bool,
    pub list: bool,
}

impl From<Notation> for Spelling {
    fn from(notation: Notation) -> Self {
        Self {
            notation,
            quoted: false,
            list: false,
        }
    }
}

/// `text` as a one-line TOML string.
pub fn quoted(text: &str) -> String {
    // JSON's escapes are all TOML's too; TOML also forbids a raw DEL.
    let json = serde_json::Value::from(text).to_string();
    json.replace('\u{7f}', "\\u007F")
}

impl Vocabulary {
    /// The name of exactly these bits.
    pub fn name_of(&self, bits: u64) -> Option<&str> {
        let found = self.names.iter().find(|(_, named)| *named == bits);
        found.map(|(name, _)| name.as_str())
    }

    /// Every bit that some name stands for.
    pub fn named_bits(&self) -> u64 {
        self.names.iter().fold(0, |all, (_, bits)| all | bits)
    }

    /// `bits` as TOML, in hex.
    pub fn hex(&self, bits: u64) -> String {
        self.spell(
            bits,
            Notation::Hex {
                digits: 1,
                upper: true,
            }
            .into(),
        )
    }

    /// Whether `bits` is better told by what it lacks.
    pub fn is_mostly_set(&self, bits: u64) -> bool {
        bits.count_ones() > self.engine.width() / 2
    }

    /// The names of the named bits in `bits`, then the rest as one hex number.
    pub fn terms(&self, bits: u64) -> Vec<String> {
        if let Some(name) = self.name_of(bits) {
            return vec![name.to_owned()];
        }
        let (named, rest): (Vec<u64>, Vec<u64>) =
            each_bit(bits).partition(|&bit| self.name_of(bit).is_some());
        let names = named.iter().filter_map(|&bit| self.name_of(bit));
        let rest = (!rest.is_empty()).then(|| format!("{:#X}", rest.iter().sum::<u64>()));
        names.map(str::to_owned).chain(rest).collect()
    }

    /// `bits` for people: "floor | block", "all & ~enemy", "none".
    pub fn describe(&self, bits: u64) -> String {
        self.expression(bits, |bits| self.terms(bits))
    }

    fn expression(&self, bits: u64, terms: impl Fn(u64) -> Vec<String>) -> String {
        let missing = self.engine.all_bits() & !bits;
        if bits == 0 || missing == 0 {
            return if bits == 0 { "none" } else { "all" }.to_owned();
        }
        if !self.is_mostly_set(bits) || self.name_of(bits).is_some() {
            return terms(bits).join(" | ");
        }
        match terms(missing).as_slice() {
            [one] if !one.contains("<<") => format!("all & ~{one}"),
            several => format!("all & ~({})", several.join(" | ")),
        }
    }

    /// TOML text that reads back as `bits`, as close to `spelling` as the value allows.
    pub fn spell(&self, bits: u64, spelling: Spelling) -> String {
        let text = self.spell_one(bits, spelling);
        if !spelling.list || text.starts_with('[') {
            return text;
        }
        let items: Vec<String> = match self.is_mostly_set(bits) {
            true => vec![text],
            false if spelling.notation == Notation::Layers && bits != 0 => vec![text],
            false => each_bit(bits)
                .map(|bit| self.spell_one(bit, spelling))
                .collect(),
        };
        format!("[{}]", items.join(", "))
    }

    fn spell_one(&self, bits: u64, spelling: Spelling) -> String {
        let fits_toml = i64::try_from(bits).is_ok();
        let literal = |text: String| match spelling.quoted || !fits_toml {
            true => quoted(&text),
            false => text,
        };
        let positions = |bits| each_bit(bits).map(u64::trailing_zeros);
        let unused = 64 - self.engine.width();
        match spelling.notation {
            Notation::Decimal if fits_toml => bits.to_string(),
            Notation::Decimal => literal(format!("{bits:#X}")),
            Notation::Signed => (((bits << unused) as i64) >> unused).to_string(),
            Notation::Hex { digits, upper } if upper => literal(format!("0x{bits:0digits$X}")),
            Notation::Hex { digits, .. } => literal(format!("0x{bits:0digits$x}")),
            Notation::Binary(digits) => literal(format!("0b{bits:0digits$b}")),
            Notation::Digits(digits) => quoted(&format!("{bits:0digits$b}")),
            Notation::Layers => quoted(&self.expression(bits, |bits| {
                let layers: Vec<String> = positions(bits).map(|at| (at + 1).to_string()).collect();
                vec![format!("layer({})", layers.join(", "))]
            })),
            Notation::Shifts => quoted(&self.expression(bits, |bits| {
                positions(bits).map(|at| format!("1 << {at}")).collect()
            })),
            Notation::Names | Notation::Keyword => self.spell_names(bits),
        }
    }

    fn spell_names(&self, bits: u64) -> String {
        let awkward = |bits| {
            self.terms(bits)
                .iter()
                .any(|term| !term.chars().all(is_name_char))
        };
        let missing = self.engine.all_bits() & !bits;
        match self.is_mostly_set(bits) {
            _ if self.name_of(bits).is_some() => quoted(&self.describe(bits)),
            true if awkward(missing) => quoted(&format!("all & ~{missing:#X}")),
            false if awkward(bits) => {
                let terms: Vec<String> = self.terms(bits).iter().map(|t| quoted(t)).collect();
                format!("[{}]", terms.join(", "))
            }
            _ => quoted(&self.describe(bits)),
        }
    }
}
