//! A scene's filters as code for another engine, with the same verdicts. One file for each target.

mod box2d;
mod box2d3;
mod godot;
mod javascript;
mod listing;
mod love;
mod love_game;
mod port;
mod pymunk;
mod rapier;
#[cfg(test)]
mod tests;

pub use love_game::game;
pub use port::{Port, port};

use crate::filter::Engine;
use crate::scene::Scene;
use listing::Listing;

/// The Lua module that turns a running LÖVE world into scene text.
pub const CAPTURE: &str = include_str!("capture.lua");

pub fn code(scene: &Scene, port: &Port) -> String {
    let listing = Listing::new(scene, port);
    match port.problem.engine {
        Engine::Love => love::code(&listing),
        Engine::Box2d => box2d::code(&listing),
        Engine::Box2d3 => box2d3::code(&listing),
        Engine::Planck => javascript::planck(&listing),
        Engine::Matter => javascript::matter(&listing),
        Engine::Pymunk => pymunk::code(&listing),
        Engine::Rapier => rapier::code(&listing),
        Engine::Godot3 | Engine::Godot4 => godot::code(&listing),
    }
}
