//! With `MASKBOX_FRAME_TIMES` set, prints how fast the window draws.

use std::time::{Duration, Instant};

const FRAMES: u32 = 120;

pub struct Meter {
    wanted: bool,
    since: Instant,
    frames: u32,
    drawing: Duration,
}

impl Meter {
    pub fn new() -> Self {
        let wanted = std::env::var_os("MASKBOX_FRAME_TIMES").is_some();
        Self {
            wanted,
            since: Instant::now(),
            frames: 0,
            drawing: Duration::ZERO,
        }
    }

    /// `drawing` runs from the making of the draw list until the frame is on the screen.
    pub fn record(&mut self, drawing: Duration) {
        if !self.wanted {
            return;
        }
        (self.frames, self.drawing) = (self.frames + 1, self.drawing + drawing);
        if self.frames == FRAMES {
            let rate = f64::from(FRAMES) / self.since.elapsed().as_secs_f64();
            eprintln!(
                "{rate:.1} frames a second, {:.1?} to draw each",
                self.drawing / FRAMES
            );
            *self = Self::new();
        }
    }
}
