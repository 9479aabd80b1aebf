//! Times whole processes, and reads their peak memory from GNU time.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

pub const MASKBOX: &str = env!("CARGO_BIN_EXE_maskbox");

pub struct Measured {
    pub seconds: f64,
    pub megabytes: f64,
    pub printed: String,
}

/// The fastest of up to five runs, as many as fit in ten seconds. `None` if it cannot run.
pub fn measure(folder: &Path, program: &str, arguments: &str) -> Option<Measured> {
    let (started, mut runs) = (Instant::now(), Vec::new());
    while runs.len() < 5 && started.elapsed().as_secs() < 10 {
        let mut command = Command::new("time");
        command
            .args(["-f", "%M", program])
            .args(arguments.split_whitespace())
            .current_dir(folder);
        let start = Instant::now();
        let done = command
            .output()
            .ok()
            .filter(|done| matches!(done.status.code(), Some(0 | 1)))?;
        let seconds = start.elapsed().as_secs_f64();
        let kilobytes: f64 = String::from_utf8_lossy(&done.stderr)
            .lines()
            .last()?
            .parse()
            .ok()?;
        let printed = String::from_utf8_lossy(&done.stdout).into_owned();
        runs.push(Measured {
            seconds,
            megabytes: kilobytes / 1024.0,
            printed,
        });
    }
    runs.into_iter()
        .min_by(|a, b| a.seconds.total_cmp(&b.seconds))
}

pub fn maskbox(folder: &Path, arguments: &str) -> Measured {
    measure(folder, MASKBOX, arguments).expect("maskbox runs, under GNU time")
}

pub fn write(folder: &Path, name: &str, text: &str) {
    std::fs::write(folder.join(name), text).expect("the temporary folder takes a file");
}
