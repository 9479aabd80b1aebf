//! Characters, rasterised at the screen's own resolution into one texture.

use std::collections::HashMap;

use ab_glyph::Font;
use macroquad::prelude::{FilterMode, Rect, Texture2D};

use crate::fonts::Fonts;

pub const SIDE: u16 = 1024;

#[derive(Clone, Copy)]
pub struct Glyph {
    /// In the texture, in pixels.
    pub source: Rect,
    /// From the pen to its top left corner, in pixels.
    pub offset: [f32; 2],
}

pub struct Atlas {
    pub texture: Texture2D,
    glyphs: HashMap<(char, u32), Option<Glyph>>,
    /// The next free place, and the bottom of the row that it is in.
    pen: [u32; 2],
    row_end: u32,
}

impl Atlas {
    pub fn new() -> Self {
        let texture = Texture2D::from_rgba8(SIDE, SIDE, &vec![0; 4 * usize::from(SIDE).pow(2)]);
        texture.set_filter(FilterMode::Nearest);
        Self {
            texture,
            glyphs: HashMap::new(),
            pen: [0; 2],
            row_end: 0,
        }
    }

    /// Starts afresh if it is nearly full. Call it between frames.
    pub fn make_room(&mut self) {
        if self.row_end > u32::from(SIDE) * 7 / 8 {
            *self = Self::new();
        }
    }

    /// `None` for a character that leaves no ink.
    pub fn glyph(&mut self, c: char, size: f32, fonts: &Fonts) -> Option<Glyph> {
        let key = (c, size.to_bits());
        if !self.glyphs.contains_key(&key) {
            let glyph = self.rasterise(c, size, fonts);
            self.glyphs.insert(key, glyph);
        }
        self.glyphs[&key]
    }

    fn rasterise(&mut self, c: char, size: f32, fonts: &Fonts) -> Option<Glyph> {
        let font = fonts.face_for(c).unwrap_or(&fonts.faces[0]).font()?;
        let scale = size * font.height_unscaled() / font.units_per_em()?;
        let outline = font.outline_glyph(font.glyph_id(c).with_scale(scale))?;
        let bounds = outline.px_bounds();
        let [width, height] = [bounds.width(), bounds.height()].map(|side| side as u32);
        if self.pen[0] + width > SIDE.into() {
            self.pen = [0, self.row_end];
        }
        let [x, y] = self.pen;
        self.row_end = self.row_end.max(y + height + 1);
        if self.row_end > SIDE.into() || width > SIDE.into() {
            return None;
        }
        self.pen[0] += width + 1;
        let mut image = macroquad::prelude::Image {
            bytes: vec![255; (4 * width * height) as usize],
            width: width as u16,
            height: height as u16,
        };
        outline.draw(|x, y, ink| {
            image.bytes[(4 * (y * width + x) + 3) as usize] = (ink.powf(0.8) * 255.0) as u8
        });
        self.texture
            .update_part(&image, x as i32, y as i32, width as i32, height as i32);
        let source = Rect::new(x as f32, y as f32, width as f32, height as f32);
        Some(Glyph {
            source,
            offset: [bounds.min.x, bounds.min.y],
        })
    }
}
