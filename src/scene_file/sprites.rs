//! Reads sprites: PNG files, or rows of text.

use std::collections::{BTreeMap, HashMap};
use std::io::Cursor;
use std::sync::Arc;

use super::Assets;
use super::fields::{Fields, span_of};
use crate::diagnostic::Diagnostic;
use crate::geometry::Sprite;
use crate::text::{shorten, suggest};

const MAX_SIDE: usize = 4096;
const MAX_PIXELS_IN_ALL: usize = 64 << 20;

/// `None` for a sprite whose mistake has been reported.
pub struct Sprites(BTreeMap<String, Option<Arc<Sprite>>>);

impl Sprites {
    /// The sprite that a table's `sprite` key names.
    pub fn named_in(&self, fields: &Fields) -> Option<Arc<Sprite>> {
        let name = fields.text("sprite")?;
        if !self.0.contains_key(name) {
            let name = shorten(name, 80);
            let problem = Diagnostic::new(format!("no sprite is named `{name}`"))
                .hint("add a [sprite.NAME] table with a `file` or `rows`, and use its NAME")
                .fix(suggest(&name, self.0.keys().map(String::as_str)));
            fields.refuse("sprite", problem);
        }
        self.0.get(name)?.clone()
    }
}

pub fn read(top: &Fields, assets: Assets) -> Sprites {
    let mut pixels = 0;
    let each = top.named("sprite").into_iter().map(|(name, fields)| {
        let sprite = (pixels <= MAX_PIXELS_IN_ALL)
            .then(|| sprite(&fields, assets))
            .flatten();
        pixels += sprite.as_ref().map_or(0, |sprite| sprite.pixels.len());
        if sprite.is_some() && pixels > MAX_PIXELS_IN_ALL {
            let message =
                format!("the sprites have {pixels} pixels; the limit is {MAX_PIXELS_IN_ALL}");
            top.report(
                Diagnostic::new(message)
                    .hint("use smaller pictures")
                    .at(fields.span),
            );
        }
        (name.to_owned(), sprite.map(Arc::new))
    });
    Sprites(each.collect())
}

fn sprite(fields: &Fields, assets: Assets) -> Option<Sprite> {
    let key = fields.one_of(&["file", "rows"]).unwrap_or("rows");
    fields.require(&[key]);
    let sprite = match key {
        "file" => {
            let file = fields.text("file")?;
            let unreadable = |cause| {
                Diagnostic::new(format!("cannot read the sprite {file}: {cause}"))
                    .hint("put a PNG file of that name beside the scene")
            };
            assets(file)
                .map_err(unreadable)
                .and_then(|bytes| from_png(&bytes))
        }
        _ => from_rows(fields)?,
    };
    let mut sprite = sprite.map_err(|problem| fields.refuse(key, problem)).ok()?;
    let height = fields
        .whole("height")
        .map_or(sprite.height, |height| height as usize);
    if height < sprite.height {
        let problem = Diagnostic::new(format!("the sprite already has {} rows", sprite.height));
        fields.refuse("height", problem.hint("raise `height`, or remove it"));
    }
    for _ in sprite.height..height {
        sprite
            .pixels
            .extend_from_within(sprite.pixels.len() - sprite.width..);
        sprite.height += 1;
    }
    Some(sprite)
}

fn check_size(width: usize, height: usize) -> Result<(), Diagnostic> {
    if [width, height]
        .iter()
        .all(|side| (1..=MAX_SIDE).contains(side))
    {
        return Ok(());
    }
    let message =
        format!("this sprite is {width}×{height} pixels; the limit is 1 to {MAX_SIDE} a side");
    Err(Diagnostic::new(message).hint("use a picture within that size"))
}

fn from_png(bytes: &[u8]) -> Result<Sprite, Diagnostic> {
    let broken = |cause: png::DecodingError| {
        Diagnostic::new(format!("this file is not a whole PNG: {cause}"))
            .hint("save it again as PNG")
    };
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let header = decoder.read_header_info().map_err(broken)?;
    check_size(header.width as usize, header.height as usize)?;
    let mut reader = decoder.read_info().map_err(broken)?;
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut samples).map_err(broken)?;
    let pixels = samples[..frame.buffer_size()]
        .chunks(frame.color_type.samples())
        .map(|pixel| match *pixel {
            [grey] => [grey, grey, grey, 255],
            [grey, alpha] => [grey, grey, grey, alpha],
            _ => [
                pixel[0],
                pixel[1],
                pixel[2],
                pixel.get(3).copied().unwrap_or(255),
            ],
        });
    Ok(Sprite {
        width: frame.width as usize,
        height: frame.height as usize,
        pixels: pixels.collect(),
    })
}

fn colour(text: &str) -> Option<[u8; 4]> {
    let digits = text
        .strip_prefix('#')
        .filter(|digits| digits.bytes().all(|b| b.is_ascii_hexdigit()))?;
    let value = u32::from_str_radix(digits, 16).ok()?;
    match digits.len() {
        6 => Some((value << 8 | 0xFF).to_be_bytes()),
        8 => Some(value.to_be_bytes()),
        _ => None,
    }
}

fn palette(fields: &Fields) -> Option<HashMap<char, [u8; 4]>> {
    let mut colours = HashMap::from([('.', [0; 4]), (' ', [0; 4])]);
    let Some(item) = fields.item("palette") else {
        return Some(colours);
    };
    let span = fields.value_span("palette");
    let table = item
        .as_table_like()
        .or_else(|| fields.wrong("palette", span, "a table", "one value"))?;
    for (key, item) in table.iter() {
        let entry = key.parse().ok().zip(item.as_str().and_then(colour));
        let span = item.span().map_or(span, Into::into);
        let wanted = "single characters with colours as \"#rrggbb\" or \"#rrggbbaa\"";
        colours.extend([entry.or_else(|| fields.wrong("palette", span, wanted, "this"))?]);
    }
    Some(colours)
}

fn from_rows(fields: &Fields) -> Option<Result<Sprite, Diagnostic>> {
    let colours = palette(fields)?;
    let mut rows = Vec::new();
    for value in fields.value("rows").map(|_| fields.list("rows"))? {
        rows.extend(
            fields
                .text_in("rows", value)?
                .lines()
                .map(|row| (row, span_of(value))),
        );
    }
    let (width, height) = (
        rows.first().map_or(0, |row| row.0.chars().count()),
        rows.len(),
    );
    if let Err(problem) = check_size(width, height) {
        return Some(Err(problem));
    }
    // With no palette, the rows are a plain silhouette.
    let unlisted = (!fields.has("palette")).then_some([255; 4]);
    let mut pixels = Vec::new();
    for (number, (row, span)) in (1..).zip(rows) {
        let length = row.chars().count();
        let missing = row
            .chars()
            .find(|c| !colours.contains_key(c) && unlisted.is_none());
        let problem = match missing {
            Some(c) => Diagnostic::new(format!("row {number} has `{c}`, which the palette lacks"))
                .hint("add it to `palette`, or write `.` for a clear pixel"),
            None if length != width => Diagnostic::new(format!(
                "row {number} has {length} pixels, but the first has {width}"
            ))
            .hint("fill the rows to one length with `.`"),
            None => {
                pixels.extend(
                    row.chars()
                        .filter_map(|c| colours.get(&c).copied().or(unlisted)),
                );
                continue;
            }
        };
        fields.report(problem.at(span));
        return None;
    }
    Some(Ok(Sprite {
        width,
        height,
        pixels,
    }))
}
