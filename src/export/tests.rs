use fastrand::Rng;

use super::*;
use crate::filter::{Link, judge};
use crate::testing::{any_engine, gallery, random_scene, scene};
use crate::text::Word;

fn ported(scene: &Scene, engine: Engine) -> Result<Port, String> {
    port(scene, engine, &|_| true).map_err(|unsolved| unsolved.problem.message)
}

#[test]
fn a_port_keeps_every_verdict_between_bodies_or_says_why_not() {
    let (mut solved_again, mut refused) = (0, 0);
    for seed in 0..600 {
        let rng = &mut Rng::with_seed(seed);
        let (scene, engine) = (scene(&random_scene(rng)), any_engine(rng));
        let Ok(port) = ported(&scene, engine)
            .inspect_err(|message| assert!(message.contains(" and "), "{message}"))
        else {
            refused += 1;
            continue;
        };
        solved_again += usize::from(port.solved_again);
        let pieces: Vec<_> = scene
            .table_ids()
            .flat_map(|def| scene.whole(def).pieces)
            .collect();
        for (&a, &b) in pieces
            .iter()
            .flat_map(|a| pieces.iter().map(move |b| (a, b)))
        {
            if scene.link(a.body(), b.body()) == Link::Apart {
                let nodes = [a, b].map(|piece| port.node_of(&scene, piece));
                let wanted =
                    judge(scene.engine(), &scene.side(a), &scene.side(b), Link::Apart).verdict;
                assert_eq!(
                    port.problem
                        .ruling(nodes, nodes.map(|at| port.filters[at]))
                        .verdict,
                    wanted,
                    "seed {seed} to {engine}"
                );
            }
        }
    }
    assert!(
        solved_again > 150 && refused < 250,
        "{solved_again} {refused}"
    );
}

#[test]
fn the_whole_gallery_goes_to_its_own_engine_unchanged() {
    for (name, _) in crate::gallery::SCENES {
        assert!(
            !ported(&gallery(name), gallery(name).engine())
                .unwrap()
                .solved_again,
            "{name}"
        );
    }
}

#[test]
fn what_an_engine_cannot_do_is_refused_with_the_pair() {
    let one_way =
        scene("engine = \"godot4\"\n[kind.ball]\ncategory = 2\nmask = 3\n[kind.bat]\nmask = 1");
    assert!(
        ported(&one_way, Engine::Love)
            .err()
            .unwrap()
            .starts_with("ball and bat are `one-way`")
    );
    let loners: String = (0..20)
        .map(|at| {
            format!(
                "[kind.k{at}]\ncategory = {0}\nmask = {0}\n",
                1u64 << (at + 40)
            )
        })
        .collect();
    let wide = scene(&format!("engine = \"box2d3\"\n{loners}"));
    assert!(
        ported(&wide, Engine::Love)
            .unwrap()
            .filters
            .iter()
            .all(|filter| filter.group > 0)
    );
    let grouped: String = (1..=40)
        .map(|at| format!("[kind.k{at}]\nmask = 0\ngroup = {at}\n"))
        .collect();
    assert!(
        ported(&scene(&grouped), Engine::Rapier)
            .err()
            .unwrap()
            .contains("k1 and k1 need other bits, but the best answer needs 40")
    );
}

#[test]
fn the_code_for_each_engine() {
    let scene = scene(
        "categories = [\"wall\", \"player\"]\n[kind.wall]\ncategory = \"wall\"\n[kind.player]\ncategory = \"player\"\nignores = \"player\"
[kind.\"幽霊 \\\"2\\\"\\n\"]\ncategory = 4\nmask = \"wall | 4\"\ngroup = -1",
    );
    let all: Vec<String> = Engine::ALL
        .iter()
        .map(|&engine| code(&scene, &ported(&scene, engine).unwrap()))
        .collect();
    insta::assert_snapshot!(all.join("\n========\n"));
}
