//! Every distribution on the lab's hosts: the real release where the mirror has it, and otherwise its stand-in.

mod channels;
mod conformance;
mod fields;
mod restores;
mod single;
pub mod target;
mod upgrade_controller;
