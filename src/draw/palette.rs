//! Colours. Green is kept for labels and red for refusals, so no category has either.

use super::Colour;

pub const BACKGROUND: Colour = [0x12, 0x16, 0x1c, 255];
pub const PLATE: Colour = [0x12, 0x16, 0x1c, 225];
pub const BORDER: Colour = [0x2a, 0x31, 0x3c, 255];
pub const BRIGHT: Colour = [0xf2, 0xf4, 0xf8, 255];
pub const PLAIN: Colour = [0xc3, 0xca, 0xd6, 255];
pub const FAINT: Colour = [0x8b, 0x95, 0xa5, 255];
pub const GREEN: Colour = [0x5f, 0xe0, 0x7a, 255];
pub const RED: Colour = [0xff, 0x62, 0x62, 255];
pub const YELLOW: Colour = [0xff, 0xd8, 0x4d, 255];

const CATEGORIES: [Colour; 7] = [
    [0x6c, 0xb4, 0xff, 255],
    [0xff, 0xa5, 0x4f, 255],
    [0xc7, 0x92, 0xff, 255],
    [0x4f, 0xd8, 0xdc, 255],
    [0xff, 0x8f, 0xcf, 255],
    [0xdc, 0xc8, 0x96, 255],
    [0x94, 0x9c, 0xff, 255],
];

pub fn of_category(category: u64) -> Colour {
    let place = match category.count_ones() {
        0 => return FAINT,
        1 => u64::from(category.ilog2()),
        _ => category % 101 + 1,
    };
    CATEGORIES[place as usize % CATEGORIES.len()]
}

pub fn faded([red, green, blue, alpha]: Colour, by: f64) -> Colour {
    [red, green, blue, (f64::from(alpha) * by) as u8]
}
