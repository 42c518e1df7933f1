//! The demo's particle fountain, in Rust. It ends with the checksum of `cargo xtask demo --particles 100000`.
//!
//! Run it with `cargo run --release --example fountain`, or copy it to the `src/main.rs` of a project of your own.

use ferrecs::kernels::{self, Lanes};
use ferrecs::{CommandBuffer, Result, World};

const PARTICLES: usize = 100_000;
const FRAMES: usize = 240;
const FRAME_SECONDS: f32 = 1.0 / 60.0;
const GRAVITY: [f32; 3] = [0.0, -9.81, 0.0];
const DRAG: f32 = 0.02;
const BOUNCINESS: f32 = 0.6;

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Position([f32; 3]);

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Velocity([f32; 3]);

#[derive(Clone, Copy)]
struct Lifetime(f32);

// SAFETY: it is a transparent array of `f32`. Only kernels need this; loops take any `Copy` type.
unsafe impl Lanes for Position {
    type Lane = f32;
}

// SAFETY: it is a transparent array of `f32`.
unsafe impl Lanes for Velocity {
    type Lane = f32;
}

fn main() -> Result<()> {
    let mut world = World::new()?;
    let moving = world.query().has::<Position>().has::<Velocity>().compile()?;
    let ageing = world.query().has::<Lifetime>().compile()?;
    let mut commands = CommandBuffer::new();
    let mut random = Random(1);

    respawn(&mut world, &mut random)?;
    for _ in 0..FRAMES {
        // A kernel does `position += velocity * time` on whole columns, with SIMD.
        world.for_each_chunk::<(&mut Position, &Velocity)>(moving, |_, (positions, velocities)| {
            kernels::add_scaled(positions, velocities, FRAME_SECONDS);
        })?;
        world.par_for_each::<(&Position, &mut Velocity)>(moving, |_, (position, velocity)| {
            apply_forces(position, velocity);
        })?;

        // A loop borrows the world, so its despawns wait in a buffer.
        world.for_each::<&mut Lifetime>(ageing, |particle, lifetime| {
            lifetime.0 -= FRAME_SECONDS;
            if lifetime.0 <= 0.0 {
                commands.despawn(particle).expect("only a placeholder can be refused");
            }
        })?;
        world.play(&mut commands)?;
        respawn(&mut world, &mut random)?;
    }

    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    world.for_each::<&Position>(moving, |_, position| {
        for axis in position.0 {
            hash = (hash ^ u64::from(axis.to_bits())).wrapping_mul(0x100_0000_01b3);
        }
    })?;
    println!("{} particles after {FRAMES} frames\nChecksum {hash:016x}", world.len());
    Ok(())
}

fn apply_forces(Position(position): &Position, Velocity(velocity): &mut Velocity) {
    let drag = velocity.iter().map(|axis| axis * axis).sum::<f32>().sqrt() * DRAG;
    for (axis, gravity) in velocity.iter_mut().zip(GRAVITY) {
        *axis += (gravity - *axis * drag) * FRAME_SECONDS;
    }
    if position[1] < 0.0 && velocity[1] < 0.0 {
        velocity[1] *= -BOUNCINESS;
    }
}

fn respawn(world: &mut World, random: &mut Random) -> Result<()> {
    for _ in world.len()..PARTICLES {
        let velocity = [random.between(-3.0, 3.0), random.between(6.0, 14.0), random.between(-3.0, 3.0)];
        world.spawn((Position([0.0; 3]), Velocity(velocity), Lifetime(random.between(0.0, 4.0))))?;
    }
    Ok(())
}

/// The demo's linear congruential generator.
struct Random(u32);

impl Random {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        low + (high - low) * ((self.0 >> 8) as f32 / (1 << 24) as f32)
    }
}
