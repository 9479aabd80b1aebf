//! A drawing as SVG, PNG or GIF. The last two are the SVG, rasterised.

mod svg;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Font, FontData, FontKey, FontResolver, Options, Resolvers, Tree};

pub use svg::svg;

use crate::diagnostic::Diagnostic;
use crate::draw::Drawing;
use crate::fonts::Face;

/// The clear entry of a frame's palette.
const UNCHANGED: u8 = 255;

fn failed(cause: impl ToString) -> Diagnostic {
    Diagnostic::new(format!("cannot make the picture: {}", cause.to_string()))
        .hint("try a smaller --size, or SVG")
}

pub struct Rasteriser(pub Vec<Face>);

impl FontResolver for Rasteriser {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, c: char, _: &Font, tried: &[FontKey]) -> Option<FontKey> {
        let mut faces = (0..).map(FontKey).zip(&self.0);
        faces
            .find(|(key, face)| !tried.contains(key) && face.draws(c))
            .map(|(key, _)| key)
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        let face = self.0.get(key.0 as usize)?;
        Some(FontData {
            data: face.data.clone(),
            index: face.index,
        })
    }
}

impl Rasteriser {
    fn pixels(&self, drawing: &Drawing) -> Result<Pixmap, Diagnostic> {
        let resolvers = Resolvers {
            font: self,
            ..Resolvers::default()
        };
        let tree =
            Tree::from_str(&svg(drawing), &Options::default(), &resolvers).map_err(failed)?;
        let mut pixels = Pixmap::new(drawing.size.x as u32, drawing.size.y as u32)
            .ok_or_else(|| failed("it is empty"))?;
        resvg::render(&tree, Transform::identity(), &mut pixels.as_mut());
        Ok(pixels)
    }

    pub fn png(&self, drawing: &Drawing) -> Result<Vec<u8>, Diagnostic> {
        self.pixels(drawing)?.encode_png().map_err(failed)
    }
}

/// A looping GIF in which each frame holds only the pixels that changed.
pub struct Animation {
    encoder: gif::Encoder<Vec<u8>>,
    shown: Option<Pixmap>,
}

impl Animation {
    pub fn new([width, height]: [u16; 2]) -> Result<Self, Diagnostic> {
        let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[]).map_err(failed)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
        Ok(Self {
            encoder,
            shown: None,
        })
    }

    /// Adds a frame that stays for `hundredths` of a second.
    pub fn add(
        &mut self,
        rasteriser: &Rasteriser,
        drawing: &Drawing,
        hundredths: u16,
    ) -> Result<(), Diagnostic> {
        let pixels = rasteriser.pixels(drawing)?;
        let width = pixels.width() as usize;
        let changed = |at: usize| {
            self.shown
                .as_ref()
                .is_none_or(|shown| shown.pixels()[at] != pixels.pixels()[at])
        };
        let (mut low, mut high) = ([usize::MAX; 2], [0; 2]);
        for [x, y] in (0..pixels.pixels().len())
            .filter(|&at| changed(at))
            .map(|at| [at % width, at / width])
        {
            (low, high) = (
                [low[0].min(x), low[1].min(y)],
                [high[0].max(x), high[1].max(y)],
            );
        }
        let low = [low[0].min(high[0]), low[1].min(high[1])];
        let places =
            (low[1]..=high[1]).flat_map(|y| (low[0]..=high[0]).map(move |x| y * width + x));
        let colour = |at: usize| {
            changed(at)
                .then(|| pixels.pixels()[at])
                .map(|pixel| [pixel.red(), pixel.green(), pixel.blue()])
        };
        let (table, buffer) = index(&places.map(colour).collect::<Vec<_>>());
        let frame = gif::Frame {
            left: low[0] as u16,
            top: low[1] as u16,
            delay: hundredths,
            ..gif::Frame::from_palette_pixels(
                (high[0] - low[0] + 1) as u16,
                (high[1] - low[1] + 1) as u16,
                buffer,
                table,
                Some(UNCHANGED),
            )
        };
        self.shown = Some(pixels);
        self.encoder.write_frame(&frame).map_err(failed)
    }

    pub fn finish(self) -> Result<Vec<u8>, Diagnostic> {
        self.encoder.into_inner().map_err(failed)
    }
}

/// A palette of the commonest colours, and each pixel's nearest entry.
///
/// Flat colours must stay exact from frame to frame, or a moving body would leave a trail.
fn index(pixels: &[Option<[u8; 3]>]) -> (Vec<u8>, Vec<u8>) {
    let mut counts: HashMap<[u8; 3], usize> = HashMap::new();
    for run in pixels.chunk_by(|a, b| a == b) {
        run[0]
            .into_iter()
            .for_each(|colour| *counts.entry(colour).or_default() += run.len());
    }
    let mut colours: Vec<[u8; 3]> = counts.keys().copied().collect();
    colours.sort_by_key(|colour| (std::cmp::Reverse(counts[colour]), *colour));
    let mut palette: Vec<[u8; 3]> = colours.iter().copied().take(UNCHANGED.into()).collect();
    let nearest = |colour: &[u8; 3]| {
        let distance = |entry: &[u8; 3]| {
            (0..3)
                .map(|at| u32::from(entry[at].abs_diff(colour[at])).pow(2))
                .sum::<u32>()
        };
        (0..=UNCHANGED)
            .zip(&palette)
            .min_by_key(|(_, entry)| distance(entry))
            .map_or(0, |(at, _)| at)
    };
    let entries: HashMap<[u8; 3], u8> = colours
        .iter()
        .map(|colour| (*colour, nearest(colour)))
        .collect();
    let runs = pixels.chunk_by(|a, b| a == b);
    let indices = runs.flat_map(|run| {
        std::iter::repeat_n(
            run[0].map_or(UNCHANGED, |colour| entries[&colour]),
            run.len(),
        )
    });
    palette.resize(256, [0; 3]);
    (palette.concat(), indices.collect())
}
