//! The explorer: a page and a REST API through which a browser looks into a running world.

use std::ffi::c_char;

use crate::tooling::explorer::Options;

use super::arguments::{Out, check_flags, give, handle, optional_text};
use super::status::{call, ferrecs_status};
use super::worlds::ferrecs_world;

/// For `ferrecs_explorer_start`: requests may change the world.
pub const FERRECS_EXPLORER_ALLOW_WRITES: u32 = 1;

/// Starts the world's explorer. `bind` is an IP address, or null for 127.0.0.1; one beyond loopback needs a `token`,
/// which is null otherwise. A `port` of zero is any free one. `address` is null, or gets the page's, for
/// `ferrecs_free`. Requests are answered at the start of `ferrecs_progress`, and in `ferrecs_explorer_poll`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ferrecs_explorer_start(
    world: *mut ferrecs_world,
    bind: *const c_char,
    port: u16,
    token: *const c_char,
    flags: u32,
    address: *mut *mut c_char,
) -> ferrecs_status {
    call(|| {
        // SAFETY: C vouches that `address` has room for one result and `bind` and `token` end in a zero, unless null.
        let (address, bind, token) =
            unsafe { (Out::optional(address), optional_text(bind, "bind")?, optional_text(token, "token")?) };
        check_flags(flags, FERRECS_EXPLORER_ALLOW_WRITES)?;
        let (usual, token) = (Options::default(), token.map(String::from));
        let options =
            Options { bind: bind.map_or(usual.bind, String::from), port, allow_writes: flags != 0, token, ..usual };
        let page = handle(world).read(|context| context.start_explorer(options))?;
        if address.is_wanted() { give(page.as_bytes()).map(|text| address.set(text)) } else { Ok(()) }
    })
}

/// Answers the explorer's requests for up to 4 ms, if the world has one. A locked world refuses.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_explorer_poll(world: *mut ferrecs_world) -> ferrecs_status {
    call(|| handle(world).poll_explorer())
}

/// Stops the world's explorer, if it has one. Freeing the world does that too.
#[unsafe(no_mangle)]
pub extern "C" fn ferrecs_explorer_stop(world: *mut ferrecs_world) -> ferrecs_status {
    call(|| handle(world).read(|context| Ok(context.take_explorer())).map(drop))
}
