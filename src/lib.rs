//! Loads a maskbox scene, says whether two things in it collide, and runs it.
//!
//! ```
//! use maskbox::{Scene, Verdict};
//!
//! let scene = Scene::load("masks")?;
//! assert_eq!(scene.verdict("big", "floor")?, Verdict::Pass);
//! assert_eq!(scene.verdict("small", "floor")?, Verdict::Collide);
//!
//! let mut run = scene.start()?;
//! run.advance(300);
//! let [_, y] = run.position("small").unwrap();
//! assert_eq!(y.round(), 380.0);
//! # Ok::<(), maskbox::Error>(())
//! ```

mod api;
mod arcade;
mod cli;
mod diagnostic;
mod draw;
mod explain;
mod export;
mod files;
mod filter;
mod fonts;
mod gallery;
mod geometry;
mod lint;
mod panels;
mod picture;
mod scene;
mod scene_file;
mod session;
mod sim;
mod solve;
#[cfg(test)]
mod testing;
mod text;
mod window;

pub use api::{Run, Scene};
pub use diagnostic::Error;
pub use filter::Verdict;

/// The `maskbox` program, for `main.rs` alone.
#[doc(hidden)]
pub use cli::main;
