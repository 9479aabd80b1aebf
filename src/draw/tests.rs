use super::*;
use crate::filter::Filter;
use crate::testing::{gallery, scene};

fn after(scene: crate::scene::Scene, steps: usize) -> Game {
    let mut game = Game::watched(Arc::new(scene)).unwrap();
    (0..steps).for_each(|_| game.advance(&[]));
    game
}

fn texts(drawing: &Drawing) -> Vec<&str> {
    drawing
        .texts
        .iter()
        .map(|text| text.text.as_str())
        .collect()
}

fn assert_readable(drawing: &Drawing, what: &str) {
    let canvas = Bounds::of_size(Point::origin(), drawing.size);
    let boxes: Vec<_> = drawing
        .texts
        .iter()
        .map(|text| Bounds::of_size(text.at, text_size(&text.text, text.size)).grown(-1.0))
        .collect();
    for (at, bounds) in boxes.iter().enumerate() {
        let text = &drawing.texts[at].text;
        assert!(
            canvas.contains(bounds.min) && canvas.contains(bounds.max),
            "{what}: {text} is clipped"
        );
        assert!(
            !boxes[..at].iter().any(|other| other.overlaps(bounds)),
            "{what}: {text} is overprinted"
        );
    }
}

#[test]
fn no_gallery_text_is_ever_clipped_overprinted_or_missing() {
    for (name, _) in crate::gallery::SCENES {
        let mut game = after(gallery(name), 0);
        let view = View {
            hitboxes: game.sim.scene.world.hitboxes,
            ..View::default()
        };
        for step in 0..300 {
            game.advance(&[]);
            for size in [Vector::new(950.0, 640.0), Vector::new(540.0, 490.0)]
                .into_iter()
                .filter(|_| step % 13 == 0)
            {
                let drawing = frame(&game, &view, size);
                assert_readable(&drawing, name);
                assert!(!texts(&drawing).concat().contains('…'), "{name}");
                let labels = drawing
                    .texts
                    .iter()
                    .filter(|text| text.colour == palette::GREEN)
                    .count();
                assert!(
                    labels >= game.sim.scene.bodies.len() || *name == "flappy",
                    "{name} {step} {size}"
                );
            }
        }
    }
}

#[test]
fn contacts_and_refusals_are_marked_and_a_lost_body_can_be_clicked() {
    let drawing = frame(
        &after(gallery("masks"), 300),
        &View::default(),
        Vector::new(800.0, 600.0),
    );
    for text in ["001+011", "010+001", "010+011", "011+000", "↓ big"] {
        assert!(texts(&drawing).contains(&text), "{text}");
    }
    let pairs = drawing
        .targets
        .iter()
        .filter_map(|(_, target)| match target {
            Target::Pair(pair) => Some(pair.map(|id| id.body)),
            _ => None,
        });
    assert_eq!(pairs.collect::<Vec<_>>(), [[0, 2], [0, 3], [2, 3], [0, 1]]);
    assert!(
        drawing
            .targets
            .iter()
            .any(|(_, target)| *target == Target::Body(1))
    );
}

#[test]
fn a_crowd_keeps_only_the_labels_that_can_be_read() {
    let crowd = scene(
        "[[body]]\nrect = [10, 10]\nposition = [100, 100]\ngrid = { count = [50, 40], pitch = [11, 11] }",
    );
    let drawing = frame(
        &after(crowd, 1),
        &View::default(),
        Vector::new(800.0, 600.0),
    );
    assert_readable(&drawing, "crowd");
    assert!(
        (20..300).contains(&drawing.texts.len()),
        "{}",
        drawing.texts.len()
    );
}

#[test]
fn a_stop_shows_its_four_comparisons() {
    let drawing = frame(
        &after(gallery("touching-edges"), 300),
        &View::default(),
        Vector::new(800.0, 600.0),
    );
    let rows: Vec<String> = texts(&drawing)
        .iter()
        .filter(|text| text.contains('≤'))
        .map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    assert_eq!(
        rows,
        [
            "yes inclusive left 265 ≤ 375 far-block right",
            "yes far-block left 305 ≤ 305 inclusive right",
            "yes inclusive top 160 ≤ 230 far-block bottom",
            "yes far-block top 190 ≤ 190 inclusive bottom",
        ]
    );
}

#[test]
fn labels_come_in_four_styles_and_wide_ones_leave_binary() {
    let (scene, filter) = (
        gallery("five-kinds"),
        Filter {
            category: 2,
            mask: 9,
            group: -1,
        },
    );
    let styles = [
        LabelStyle::Binary,
        LabelStyle::Hex,
        LabelStyle::Decimal,
        LabelStyle::Names,
    ];
    assert_eq!(
        styles.map(|style| style.label(&scene, scene.digits(), filter)),
        [
            "0010+1001 group -1",
            "0x2+0x9 group -1",
            "2+9 group -1",
            "powerup+player|wall group -1"
        ]
    );
    assert_eq!(
        LabelStyle::Binary.label(&gallery("masks"), 17, Filter { group: 0, ..filter }),
        "0x2+0x9"
    );
}
