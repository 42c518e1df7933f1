//! Copying entities to another world: pack them in the first, bind the host's values, and unpack them in the second.

use ferrecs::host::Package;
use ferrecs::{Entity, Key};
use interoptopus::ffi;

use crate::slice;
use crate::status::{contain, contain_value};
use crate::worlds::NativeWorld;

crate::exports!(ferrecs_package_new, ferrecs_package_unpack, ferrecs_package_recall, ferrecs_package_free);

/// Entities on their way to another world. It is in one call at a time.
#[ffi(opaque)]
pub struct NativePackage {
    package: Package,
    hosted: Vec<[u32; 2]>,
    links: Vec<Key>,
    copies: Vec<Entity>,
}

/// A package, and what the caller has to supply for it. It is readable until the package is freed.
#[ffi]
#[derive(Clone, Copy)]
pub struct PackageListing {
    /// The package.
    pub package: usize,
    /// The entities that were packed.
    pub originals: *const u64,
    /// The block and the row of each managed value.
    pub hosted: *const u32,
    /// The key of each link and tag.
    pub links: *const u64,
    /// The number of entities.
    pub count: u32,
    /// The number of managed values.
    pub hosted_count: u32,
    /// The number of keys.
    pub link_count: u32,
}

/// Packs a query's entities and their descendants.
#[ffi]
pub fn ferrecs_package_new(world: &mut NativeWorld, query: u32, listing: &mut PackageListing) -> u32 {
    contain(|| {
        let package = world.host.pack(query)?;
        let (hosted, links) = (package.hosted().collect(), package.links().collect());
        let native = Box::leak(Box::new(NativePackage { package, hosted, links, copies: Vec::new() }));
        *listing = PackageListing {
            originals: native.package.originals().as_ptr().cast(),
            hosted: native.hosted.as_ptr().cast(),
            links: native.links.as_ptr().cast(),
            count: native.package.originals().len() as u32,
            hosted_count: native.hosted.len() as u32,
            link_count: native.links.len() as u32,
            package: std::ptr::from_mut(native) as usize,
        };
        Ok(())
    })
}

/// Spawns a package's entities, and points `copies` at them until the package is freed.
///
/// `staged` has this world's number for each managed value, and `keys` its key for each link.
#[ffi]
pub unsafe fn ferrecs_package_unpack(
    native: &mut NativePackage,
    world: &mut NativeWorld,
    staged: *const u32,
    keys: *const u64,
    copies: &mut usize,
) -> u32 {
    // SAFETY: the caller passes as many of each as the listing said, and a key is its bits.
    let (staged, keys) =
        unsafe { (slice(staged, native.hosted.len() as u32), slice(keys.cast::<Key>(), native.links.len() as u32)) };
    contain(|| {
        native.package.bind(staged, keys);
        native.copies = world.host.unpack(&native.package)?;
        *copies = native.copies.as_ptr() as usize;
        Ok(())
    })
}

/// Despawns the entities that a package has spawned, before any observer has heard of them.
#[ffi]
pub fn ferrecs_package_recall(native: &mut NativePackage, world: &mut NativeWorld) -> u32 {
    contain(|| world.host.recall(&native.copies))
}

/// Frees a package.
#[ffi]
pub unsafe fn ferrecs_package_free(native: *mut NativePackage) {
    // SAFETY: the pointer is the box of `ferrecs_package_new`, which the caller frees once.
    contain_value(|| drop(unsafe { Box::from_raw(native) }));
}
