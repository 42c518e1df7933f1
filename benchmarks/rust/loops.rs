//! The bodies of the `loop/` rows as plain Rust, for LLVM to vectorise. Each gives the bits that the C# gives.
//!
//! The benchmark's project compiles this file for the processor that builds it, and loads the result.

use std::array::from_fn;

type Vector3 = [f32; 3];

const DT: f32 = 1.0 / 60.0;

/// Exports a loop over two arrays.
macro_rules! export {
    ($name:ident, |$a:ident: $first:ty, $b:ident: $second:ty| $body:block) => {
        /// # Safety
        /// The arrays are distinct, and each has `rows` values.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(first: *mut $first, second: *mut $second, rows: usize) {
            #[inline(never)]
            fn run(first: &mut [$first], second: &mut [$second]) {
                for (first, second) in first.iter_mut().zip(second) {
                    #[allow(unused_mut)]
                    let (mut $a, mut $b) = (*first, *second);
                    $body;
                    (*first, *second) = ($a, $b);
                }
            }

            // SAFETY: the caller promises both arrays.
            unsafe { run(std::slice::from_raw_parts_mut(first, rows), std::slice::from_raw_parts_mut(second, rows)) }
        }
    };
}

fn length([x, y, z]: Vector3) -> f32 {
    (x * x + y * y + z * z).sqrt()
}

export!(bounce, |position: Vector3, velocity: Vector3| {
    let drag = length(velocity) * 0.02;
    velocity = from_fn(|axis| velocity[axis] + ([0.0, -9.81, 0.0][axis] - velocity[axis] * drag) * DT);
    position = from_fn(|axis| position[axis] + velocity[axis] * DT);
    if (position[1] < 0.0) & (velocity[1] < 0.0) {
        velocity[1] = 1.0 - velocity[1];
    }
});

export!(steer, |position: Vector3, velocity: Vector3| {
    let way: Vector3 = from_fn(|axis| 5.0 - position[axis]);
    let distance = length(way);
    velocity = from_fn(|axis| velocity[axis] + way[axis] / distance * (20.0 * DT));
    let speed = length(velocity);
    let scale = if speed > 8.0 { 8.0 / speed } else { 1.0 };
    velocity = from_fn(|axis| velocity[axis] * scale);
    position = from_fn(|axis| position[axis] + velocity[axis] * DT);
});

export!(cooldown, |left: f32, shots: i32| {
    left -= DT;
    if left <= 0.0 {
        left += 0.25;
        shots = shots.wrapping_add(1);
    }
});

export!(regenerate, |health: f32, rate: f32| {
    if health > 0.0 {
        let healed = health + rate * DT;
        health = if healed > 100.0 { 100.0 } else { healed };
    }
});

// LLVM vectorises this one only over single coordinates, so the benchmark gives it twice the rows.
export!(wrap, |position: f32, velocity: f32| {
    position += velocity * DT;
    position = if position > 10.0 {
        position - 20.0
    } else if position < -10.0 {
        position + 20.0
    } else {
        position
    };
});

export!(spring, |position: Vector3, velocity: Vector3| {
    velocity = from_fn(|axis| velocity[axis] + ((1.0 - position[axis]) * 40.0 - velocity[axis] * 0.001) * DT);
    position = from_fn(|axis| position[axis] + velocity[axis] * DT);
});

export!(fade, |time: f32, _alpha: f32| {
    time = if time > 10.0 { -10.0 } else { time + DT };
    let t = (time.abs() / 8.0).clamp(0.0, 1.0);
    _alpha = t * t * (3.0 - 2.0 * t);
});

export!(expire, |left: f32, lives: i32| {
    left -= 0.02;
    if left < -10.0 {
        left += 20.0;
        lives = lives.wrapping_add(1);
    }
});
