use super::timeline::Play;
use super::*;
use crate::files::Existing;
use crate::filter::Verdict;
use crate::scene::{Edit, Owner, STEP};
use crate::testing::{gallery_text, pair, position};

fn file(text: &str) -> SceneText {
    SceneText {
        name: "mine.toml".into(),
        text: text.into(),
        encoding: Default::default(),
        path: Some("mine.toml".into()),
    }
}

fn open(name: &str) -> Session {
    Session::new(file(gallery_text(name)), None).unwrap()
}

fn play(session: &mut Session, steps: usize) {
    (0..steps).for_each(|_| session.tick(STEP));
}

fn let_big_land(session: &mut Session) {
    session.edit(&[Edit::set(Owner::Def(1), "mask", "\"001\"")]);
}

fn poses(game: &Game) -> Vec<crate::geometry::Pose> {
    (0..game.sim.bodies.len())
        .map(|body| game.sim.pose(body))
        .collect()
}

#[test]
fn an_edit_applies_at_once_brings_back_what_fell_and_can_be_undone() {
    let mut session = open("masks");
    play(&mut session, 250);
    let small = position(&session.game.sim, "small");
    let_big_land(&mut session);
    assert_eq!(
        (session.game.sim.step, position(&session.game.sim, "small")),
        (250, small)
    );
    play(&mut session, 100);
    assert_eq!(position(&session.game.sim, "big").y.round(), 370.0);
    session.undo();
    assert!(!session.document.is_dirty());
    play(&mut session, 60);
    assert!(position(&session.game.sim, "big").y > 600.0);
    session.redo();
    assert_eq!(
        pair(session.scene(), "big", "floor").ruling.verdict,
        Verdict::Collide
    );
}

#[test]
fn scrubbing_is_exact_through_throws_moves_and_edits() {
    let mut session = open("defaults");
    let mut seen = vec![poses(&session.game)];
    for step in 1..=200 {
        session.drag(
            (50..70)
                .contains(&step)
                .then(|| (2, Point::new(300.0 + f64::from(step), 200.0))),
        );
        play(&mut session, 1);
        match step {
            100 => session.drag(Some((0, Point::new(400.0, 520.0)))),
            130 => session.edit(&[Edit::set(Owner::Def(1), "mask", 0)]),
            _ => {}
        }
        seen.push(poses(&session.game));
    }
    assert_eq!(session.document.past.len(), 1, "play is no edit");
    for step in [199, 0, 61, 100, 129, 130, 131, 45, 200, 99] {
        session.seek(step);
        assert_eq!(poses(&session.game), seen[step as usize], "{step}");
    }
    session.toggle_pause();
    play(&mut session, 101);
    assert_eq!(poses(&session.game), seen[200]);
    session.seek(20);
    session.undo();
    assert_eq!(session.timeline.end, 20);
}

#[test]
fn the_timeline_stays_within_its_budget() {
    let mut game = open("defaults").game;
    let budget = 12 * game.sim.weight();
    let (mut timeline, mut late) = (Timeline::within(&game, budget), Vec::new());
    for step in 1..=4000 {
        timeline.advance(&mut game, Play::default());
        assert!(timeline.bytes() <= budget);
        late = if step == 3500 { poses(&game) } else { late };
    }
    timeline.seek(&mut game, 3500);
    assert!(timeline.start() > 0 && game.sim.step == 3500 && poses(&game) == late);
}

#[test]
fn a_saved_file_replays_and_a_broken_one_leaves_the_last_good_scene() {
    let mut session = open("masks");
    play(&mut session, 30);
    session.file_changed(Ok(file("[[body]]\nmask = 011")), false);
    assert!(session.error.is_some() && session.game.sim.step == 30);
    let_big_land(&mut session);
    session.save(None);
    assert_eq!(session.prompt, Some(Prompt::Overwrite { then: None }));
    session.undo();
    session.file_changed(Ok(file(gallery_text("sensors"))), false);
    assert!(
        session.error.is_none()
            && session.game.sim.step == 0
            && session.scene().find("checkpoint").is_some()
    );
}

#[test]
fn unsaved_edits_are_never_lost_silently() {
    let mut session = open("masks");
    let_big_land(&mut session);
    let mine = session.scene().source.text.clone();
    for then in [Leave::Quit, Leave::Open(3)] {
        session.leave(then);
        assert_eq!(
            (session.prompt.take(), session.requests.len()),
            (Some(Prompt::Unsaved { then }), 0)
        );
    }
    let theirs = file(gallery_text("sensors"));
    session.file_changed(Ok(theirs.clone()), false);
    assert_eq!(
        (session.prompt.clone(), &session.scene().source.text),
        (Some(Prompt::Conflict(theirs.clone())), &mine)
    );
    session.load(theirs);
    session.undo();
    assert_eq!(session.scene().source.text, mine);

    session.save(Some(Leave::Quit));
    let write = Request::Write {
        path: "mine.toml".into(),
        existing: Existing::Replace,
        then: Some(Leave::Quit),
    };
    assert_eq!(std::mem::take(&mut session.requests), [write]);
    session.written(
        "mine.toml".into(),
        Some(Leave::Quit),
        Err(crate::diagnostic::Diagnostic::new("the disk is full")),
    );
    assert!(session.document.is_dirty() && session.requests.is_empty() && session.prompt.is_some());
}

#[test]
fn a_game_waits_for_its_first_key_and_restarts_on_one() {
    let mut session = open("flappy");
    play(&mut session, 9);
    assert_eq!(session.game.sim.step, 0);
    session.press("space");
    play(&mut session, 9);
    assert!(position(&session.game.sim, "bird").y < 130.0);
    while session.game.stopped.is_none() {
        play(&mut session, 1);
    }
    session.press("click");
    assert!(session.game.stopped.is_some(), "too soon");
    play(&mut session, 40);
    session.press("click");
    assert!(session.game.stopped.is_none() && session.game.sim.step == 0);
}

#[test]
fn an_engine_that_cannot_hold_the_file_can_still_be_looked_through() {
    let mut session = open("group-negative");
    session.set_engine(Engine::Pymunk);
    assert!(session.scene().engine() == Engine::Pymunk && !session.document.is_dirty());
    session.set_engine(Engine::Rapier);
    assert!(
        session.scene().source.text.contains("engine = \"rapier\"")
            && session.analysis.changes.len() == 1
    );
}
