//! Paints a drawing in a few large batches of triangles.

use std::sync::Arc;

use macroquad::prelude::*;
use unicode_width::UnicodeWidthChar;

use super::glyphs::{self, Atlas};
use crate::draw::{ADVANCE, BASELINE, Colour, Drawing, Mark, Text, palette};
use crate::fonts::Fonts;
use crate::geometry::{Point, Sprite};

pub const MOST_VERTICES: usize = 12_000;

pub struct Painter {
    batch: Mesh,
    /// Opaque in the middle and clear at both ends, which gives lines smooth edges.
    pen: Texture2D,
    atlas: Atlas,
    sprites: Vec<(Arc<Sprite>, Texture2D)>,
    origin: Vec2,
}

impl Painter {
    pub fn new() -> Self {
        let pen = [0, 255, 255, 0].map(|alpha| [255, 255, 255, alpha]);
        Self {
            batch: Mesh {
                vertices: Vec::new(),
                indices: Vec::new(),
                texture: None,
            },
            pen: Texture2D::from_rgba8(4, 1, pen.as_flattened()),
            atlas: Atlas::new(),
            sprites: Vec::new(),
            origin: Vec2::ZERO,
        }
    }

    pub fn paint(&mut self, drawing: &Drawing, origin: [f32; 2], fonts: &Fonts) {
        clear_background(palette::BACKGROUND.into());
        self.origin = origin.into();
        self.atlas.make_room();
        self.sprites
            .retain(|(sprite, _)| Arc::strong_count(sprite) > 1);
        let (pen, scale) = (self.pen.clone(), screen_dpi_scale());
        for mark in &drawing.marks {
            match mark {
                Mark::Fill { points, colour } => {
                    let corners: Vec<_> = points
                        .iter()
                        .map(|&point| (self.place(point), vec2(0.5, 0.5)))
                        .collect();
                    self.fan(&pen, &corners, *colour);
                }
                Mark::Line {
                    points,
                    closed,
                    width,
                    colour,
                } => {
                    let back = points.last().zip(points.first()).filter(|_| *closed);
                    for (&from, &to) in points.iter().zip(points.iter().skip(1)).chain(back) {
                        self.segment(
                            &pen,
                            [from, to].map(|end| self.place(end)),
                            *width as f32,
                            scale,
                            *colour,
                        );
                    }
                }
                Mark::Image {
                    sprite,
                    corners,
                    opacity,
                } => {
                    let places = [
                        vec2(0.0, 0.0),
                        vec2(1.0, 0.0),
                        vec2(1.0, 1.0),
                        vec2(0.0, 1.0),
                    ];
                    let corners = [0, 1, 2, 3].map(|at| (self.place(corners[at]), places[at]));
                    let texture = self.texture(sprite);
                    self.fan(&texture, &corners, [255, 255, 255, *opacity]);
                }
            }
        }
        drawing
            .texts
            .iter()
            .for_each(|text| self.text(text, scale, fonts));
        self.flush();
    }

    fn place(&self, point: Point) -> Vec2 {
        self.origin + vec2(point.x as f32, point.y as f32)
    }

    fn texture(&mut self, sprite: &Arc<Sprite>) -> Texture2D {
        if let Some((_, texture)) = self
            .sprites
            .iter()
            .find(|(known, _)| Arc::ptr_eq(known, sprite))
        {
            return texture.clone();
        }
        let texture = Texture2D::from_rgba8(
            sprite.width as u16,
            sprite.height as u16,
            sprite.pixels.as_flattened(),
        );
        texture.set_filter(FilterMode::Nearest);
        self.sprites.push((sprite.clone(), texture.clone()));
        texture
    }

    fn segment(
        &mut self,
        pen: &Texture2D,
        [from, to]: [Vec2; 2],
        width: f32,
        scale: f32,
        colour: Colour,
    ) {
        let along = (to - from).normalize_or_zero();
        let (cap, side) = (
            along * width * 0.4,
            along.perp() * (width + 1.0 / scale) * 0.55,
        );
        let (from, to, [left, right]) =
            (from - cap, to + cap, [0.125, 0.875].map(|u| vec2(u, 0.5)));
        self.fan(
            pen,
            &[
                (from + side, left),
                (to + side, left),
                (to - side, right),
                (from - side, right),
            ],
            colour,
        );
    }

    fn text(&mut self, text: &Text, scale: f32, fonts: &Fonts) {
        let texture = self.atlas.texture.clone();
        let mut pen = self.place(text.at) + vec2(0.0, (text.size * BASELINE) as f32);
        for c in text.text.chars() {
            if let Some(glyph) = self.atlas.glyph(c, text.size as f32 * scale, fonts) {
                // On whole pixels of the screen, so that it stays sharp.
                let corner = (pen * scale).round() + Vec2::from(glyph.offset);
                let corners = [
                    vec2(0.0, 0.0),
                    vec2(1.0, 0.0),
                    vec2(1.0, 1.0),
                    vec2(0.0, 1.0),
                ]
                .map(|unit| {
                    let reach = unit * glyph.source.size();
                    (
                        (corner + reach) / scale,
                        (glyph.source.point() + reach) / f32::from(glyphs::SIDE),
                    )
                });
                self.fan(&texture, &corners, text.colour);
            }
            pen.x += (c.width().unwrap_or(0) as f64 * text.size * ADVANCE) as f32;
        }
    }

    /// Adds a convex polygon, each corner with its place in the texture.
    fn fan(&mut self, texture: &Texture2D, corners: &[(Vec2, Vec2)], colour: Colour) {
        if self.batch.texture.as_ref() != Some(texture)
            || self.batch.vertices.len() + corners.len() > MOST_VERTICES
        {
            self.flush();
            self.batch.texture = Some(texture.clone());
        }
        let first = self.batch.vertices.len() as u16;
        let vertex = |&(at, uv): &(Vec2, Vec2)| Vertex {
            position: at.extend(0.0),
            uv,
            color: colour,
            normal: Vec4::ZERO,
        };
        self.batch.vertices.extend(corners.iter().map(vertex));
        self.batch
            .indices
            .extend((2..corners.len() as u16).flat_map(|at| [first, first + at - 1, first + at]));
    }

    fn flush(&mut self) {
        if !self.batch.indices.is_empty() {
            draw_mesh(&self.batch);
        }
        self.batch.vertices.clear();
        self.batch.indices.clear();
    }
}
