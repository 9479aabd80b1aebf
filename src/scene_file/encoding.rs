//! Bytes to text and back, in the encoding that the file came in.

use crate::diagnostic::{Diagnostic, Error, Source};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8WithBom,
    Utf16 {
        big_endian: bool,
        bom: bool,
    },
}

impl Encoding {
    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8WithBom => format!("\u{feff}{text}").into(),
            Self::Utf16 { big_endian, bom } => {
                let bytes = if big_endian {
                    u16::to_be_bytes
                } else {
                    u16::to_le_bytes
                };
                bom.then_some(0xFEFF)
                    .into_iter()
                    .chain(text.encode_utf16())
                    .flat_map(bytes)
                    .collect()
            }
        }
    }
}

pub fn decode(name: &str, bytes: &[u8]) -> Result<(String, Encoding), Error> {
    let refuse = |cause: &str| {
        Diagnostic::new(format!("{name} {cause}")).hint("save the scene as UTF-8 text")
    };
    let (big_endian, bom) = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => return Err(refuse("is UTF-32").into()),
        [0xFF, 0xFE, ..] => (false, true),
        [0xFE, 0xFF, ..] => (true, true),
        [1..=0x7F, 0, _, 0, ..] => (false, false),
        [0, 1..=0x7F, 0, ..] => (true, false),
        _ if bytes.contains(&0) => return Err(refuse("is a binary file, not text").into()),
        [0xEF, 0xBB, 0xBF, rest @ ..] => return Ok((utf8(name, rest)?, Encoding::Utf8WithBom)),
        _ => return Ok((utf8(name, bytes)?, Encoding::Utf8)),
    };
    let unit = if big_endian {
        u16::from_be_bytes
    } else {
        u16::from_le_bytes
    };
    let (pairs, odd) = bytes.as_chunks();
    let units: Vec<u16> = pairs
        .iter()
        .skip(usize::from(bom))
        .copied()
        .map(unit)
        .collect();
    match String::from_utf16(&units) {
        Ok(text) if odd.is_empty() => Ok((text, Encoding::Utf16 { big_endian, bom })),
        _ => Err(refuse("is UTF-16, but damaged or cut short").into()),
    }
}

fn utf8(name: &str, bytes: &[u8]) -> Result<String, Error> {
    str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
        let at = error.valid_up_to();
        let message = format!(
            "byte {:#04X} is not UTF-8: the file has another encoding, such as Latin-1",
            bytes[at]
        );
        let problem = Diagnostic::new(message).hint("save the scene as UTF-8 text");
        let source = Source::new(name, String::from_utf8_lossy(bytes));
        Error::in_source(&source, vec![problem.at((at..at + 1).into())])
    })
}
