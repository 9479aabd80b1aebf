use std::sync::Arc;

use super::*;
use crate::arcade::Game;
use crate::draw::{View, frame, palette};
use crate::fonts::Fonts;
use crate::geometry::Vector;
use crate::testing::{gallery, scene};

fn drawing(game: &Game) -> Drawing {
    frame(game, &View::default(), Vector::new(400.0, 300.0))
}

fn count(pixels: &[u8], colour: [u8; 4]) -> usize {
    pixels
        .chunks(4)
        .filter(|pixel| (0..4).all(|at| pixel[at].abs_diff(colour[at]) < 20))
        .count()
}

#[test]
fn a_users_text_stays_text() {
    let text = "title = \"</text><script>&\\u001b\"\n[[body]]\nname = \"<b>\\uffff\"\ncircle = 9\nposition = [99, 99]";
    let svg = svg(&drawing(&Game::watched(Arc::new(scene(text))).unwrap()));
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts: Vec<_> = document
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .filter_map(|node| node.text())
        .collect();
    assert!(
        texts.contains(&"</text><script>&\\u{1b}") && texts.contains(&"<b>\\u{ffff}"),
        "{texts:?}"
    );
}

#[test]
fn a_raster_has_the_labels_and_the_sprites() {
    let rasteriser = Rasteriser(Fonts::new().faces);
    let pixels = |name| {
        rasteriser
            .pixels(&drawing(&Game::watched(Arc::new(gallery(name))).unwrap()))
            .unwrap()
            .take()
    };
    assert!(count(&pixels("masks"), palette::GREEN) > 100);
    assert!(
        count(&pixels("flappy"), [0xff, 0x7b, 0x39, 255]) > 3,
        "the beak"
    );
}

#[test]
fn a_gif_plays_back_as_its_last_frame() {
    let rasteriser = Rasteriser(Fonts::new().faces);
    let (mut game, mut animation) = (
        Game::watched(Arc::new(gallery("masks"))).unwrap(),
        Animation::new([400, 300]).unwrap(),
    );
    for steps in [0, 20, 0, 20] {
        (0..steps).for_each(|_| game.advance(&[]));
        animation.add(&rasteriser, &drawing(&game), 5).unwrap();
    }
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut screen = vec![0; 400 * 300 * 4];
    for frame in options.read_info(&animation.finish().unwrap()[..]).unwrap() {
        let frame = frame.unwrap();
        for (at, pixel) in frame
            .buffer
            .chunks(4)
            .enumerate()
            .filter(|(_, pixel)| pixel[3] != 0)
        {
            let [left, top, width] = [frame.left, frame.top, frame.width].map(usize::from);
            screen[((top + at / width) * 400 + left + at % width) * 4..][..4]
                .copy_from_slice(pixel);
        }
    }
    let wanted = rasteriser.pixels(&drawing(&game)).unwrap().take();
    let wrong = screen
        .iter()
        .zip(&wanted)
        .filter(|(a, b)| a.abs_diff(**b) > 40)
        .count();
    assert!(wrong < 100, "{wrong}");
}
