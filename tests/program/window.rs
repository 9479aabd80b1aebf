//! The real window, under Xvfb, driven by xdotool and judged by its pixels.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::{Folder, ROOT, output};

const WIDTH: usize = 1280;
const GREEN: [u8; 3] = [0x5f, 0xe0, 0x7a];
const RED: [u8; 3] = [0xff, 0x62, 0x62];
/// The colour of category 011, which only `big` has in `masks`.
const PINK: [u8; 3] = [0xff, 0x8f, 0xcf];
const WHITE: [u8; 3] = [0xf2, 0xf4, 0xf8];

/// Left, top, right and bottom.
type Area = [usize; 4];
const STAGE: Area = [0, 110, 900, 645];
const ABOVE_THE_FLOOR: Area = [425, 405, 433, 450];

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Desk {
    here: Folder,
    display: String,
    program: Running,
    _server: Running,
}

impl Desk {
    fn open(here: Folder, start: impl Fn(&Folder) -> Command) -> Self {
        Self::with_density(96, here, start)
    }

    fn with_density(dots_per_inch: u32, here: Folder, start: impl Fn(&Folder) -> Command) -> Self {
        let server = here
            .command("Xvfb", "-displayfd 1 -noreset -screen 0 1280x720x24")
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let (mut server, mut number) = (Running(server.unwrap()), String::new());
        BufReader::new(server.0.stdout.take().unwrap())
            .read_line(&mut number)
            .unwrap();
        let display = format!(":{}", number.trim());
        let mut resources = here.command(
            "xprop",
            "-root -f RESOURCE_MANAGER 8s -set RESOURCE_MANAGER",
        );
        output(
            resources
                .arg(format!("Xft.dpi: {dots_per_inch}"))
                .env("DISPLAY", &display),
        );
        let program = Running(start(&here).env("DISPLAY", &display).spawn().unwrap());
        let desk = Self {
            here,
            display,
            program,
            _server: server,
        };
        desk.wait_for("the labels", || desk.count(GREEN, STAGE) > 40);
        desk.xdotool("mousemove 700 200");
        desk
    }

    fn xdotool(&self, arguments: &str) {
        output(
            self.here
                .command("xdotool", arguments)
                .env("DISPLAY", &self.display),
        );
    }

    fn click(&self, x: usize, y: usize) {
        self.xdotool(&format!("mousemove {x} {y} sleep 0.3 click 1"));
    }

    fn screenshot(&self) -> Vec<u8> {
        let mut import = self.here.command("import", "-window root -depth 8 rgb:-");
        import
            .env("DISPLAY", &self.display)
            .output()
            .unwrap()
            .stdout
    }

    fn pixel(&self, x: usize, y: usize) -> Vec<u8> {
        self.screenshot()[3 * (y * WIDTH + x)..][..3].to_vec()
    }

    fn count(&self, colour: [u8; 3], [left, top, right, bottom]: Area) -> usize {
        let pixels = self.screenshot();
        let places = (top..bottom).flat_map(|y| (left..right).map(move |x| 3 * (y * WIDTH + x)));
        places
            .filter(|at| (0..3).all(|channel| pixels[at + channel].abs_diff(colour[channel]) < 24))
            .count()
    }

    fn wait_for(&self, what: &str, done: impl Fn() -> bool) {
        let start = Instant::now();
        while !done() {
            assert!(
                start.elapsed() < Duration::from_secs(60),
                "gave up waiting for {what}"
            );
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

fn masks() -> String {
    std::fs::read_to_string(format!("{ROOT}/scenes/masks.toml")).unwrap()
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_newcomer_sees_a_block_fall_learns_why_fixes_it_and_saves() {
    let mut desk = Desk::open(Folder::new(), |here| here.maskbox(""));
    desk.xdotool("key n");
    desk.wait_for("big's marker at the bottom edge", || {
        desk.count(PINK, [415, 640, 495, 644]) > 60
    });
    desk.click(455, 622);
    desk.wait_for("the reasons in the inspector", || {
        desk.count(RED, [915, 200, 1270, 400]) > 20
    });
    desk.click(924, 158);
    desk.wait_for("big to land", || desk.count(WHITE, ABOVE_THE_FLOOR) > 60);
    desk.xdotool("key ctrl+s sleep 1 key Return");
    desk.wait_for("the file", || desk.here.path("masks.toml").exists());
    assert_eq!(
        desk.here.read("masks.toml"),
        masks().replace("mask = \"000\"", "mask = \"001\"")
    );
    desk.xdotool("sleep 0.5 key ctrl+q");
    assert!(desk.program.0.wait().unwrap().success());
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_paused_window_follows_its_file_through_a_rename_and_a_mistake() {
    let here = Folder::new();
    here.write("mine.toml", masks());
    let desk = Desk::open(here, |here| here.maskbox("mine.toml"));
    desk.wait_for("big to fall", || {
        desk.count(PINK, [415, 640, 495, 644]) > 60
    });
    desk.xdotool("key space sleep 1");
    desk.here
        .write("mine.toml", masks().replace("\"000\"", "011"));
    desk.wait_for("the error", || desk.count(RED, [0, 200, 400, 450]) > 30);
    desk.here
        .write("draft", masks().replace("mask = \"000\"", "mask = \"001\""));
    std::fs::rename(desk.here.path("draft"), desk.here.path("mine.toml")).unwrap();
    desk.wait_for("big to land", || {
        desk.count(PINK, ABOVE_THE_FLOOR) > 25 && desk.count(RED, [0, 200, 400, 450]) == 0
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn on_a_dense_screen_the_picture_and_the_panels_are_both_twice_the_size() {
    let desk = Desk::with_density(192, Folder::new(), |here| {
        here.maskbox("masks --size 640x360")
    });
    let panel = [0x1b, 0x20, 0x28];
    let side_panel_is_doubled = || desk.pixel(770, 500) == panel && desk.pixel(750, 300) != panel;
    desk.wait_for("the panel and big's marker", || {
        side_panel_is_doubled() && desk.count(PINK, [312, 561, 448, 568]) > 110
    });
    desk.click(380, 535);
    desk.wait_for("big to be selected", || {
        desk.count(PINK, [0, 300, 760, 620]) == 0
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool, ImageMagick and LÖVE"]
fn an_exported_game_draws_its_labels() {
    let here = Folder::new();
    output(&mut here.maskbox("export defaults --to love -o game"));
    let desk = Desk::open(here, |here| here.command("love", "game"));
    desk.wait_for("the outlines", || desk.count([255; 3], STAGE) > 100);
}

#[test]
#[ignore = "needs a font with Chinese characters"]
fn names_in_other_scripts_are_drawn_with_a_system_font() {
    let picture = |name: &str| {
        let here = Folder::new();
        here.write(
            "a.toml",
            format!("[[body]]\nname = \"{name}\"\ncircle = 9\nposition = [99, 99]"),
        );
        output(&mut here.maskbox("render a.toml --steps 0 -o a.png"));
        std::fs::read(here.path("a.png")).unwrap()
    };
    // With no font for them, both would be the same two empty boxes.
    assert!(picture("墙壁") != picture("玩家"));
}
