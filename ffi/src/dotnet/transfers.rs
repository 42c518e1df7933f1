//! Copying entities to another world: pack them in the first, bind the host's values, and unpack them in the second.

use ferrecs::host::Package;
use ferrecs::{Entity, Key};
use interoptopus::ffi;

use super::status::{Status, contain, contain_value};
use super::types::{Address, Code, Index, Listing, Owned, Span};
use super::worlds::NativeWorld;

/// Entities on their way to another world. It is in one call at a time.
#[ffi(opaque)]
pub struct NativePackage {
    package: Package,
    hosted: Vec<ValueCell>,
    links: Vec<Key>,
    copies: Vec<Entity>,
}

/// Where a managed value is.
#[repr(C)]
#[doc(alias = "shared layout")]
pub struct ValueCell {
    block: u32,
    row: u32,
}

/// Packs a query's entities and their descendants. It lists them, their managed values, and the key of each link and
/// tag, until the package is freed.
#[ffi]
pub fn ferrecs_package_new(
    world: &mut NativeWorld,
    query: u32,
    package: &mut Address,
    originals: &mut Listing<Entity>,
    cells: &mut Listing<ValueCell>,
    links: &mut Listing<Key>,
) -> Code<Status> {
    contain(|| {
        let packed = world.host.pack(query)?;
        let (hosted, keys) =
            (packed.hosted().map(|[block, row]| ValueCell { block, row }).collect(), packed.links().collect());
        let native = Box::leak(Box::new(NativePackage { package: packed, hosted, links: keys, copies: Vec::new() }));
        originals.show(native.package.originals());
        cells.show(&*native.hosted);
        links.show(&*native.links);
        *package = std::ptr::from_mut(native) as usize;
        Ok(())
    })
}

/// Spawns a package's entities, and lists them.
///
/// `staged` has this world's number for each managed value, and `keys` its key for each link.
#[ffi]
pub fn ferrecs_package_unpack(
    native: &mut NativePackage,
    world: &mut NativeWorld,
    staged: &Span<Index>,
    keys: &Span<Key>,
    copies: &mut Listing<Entity>,
) -> Code<Status> {
    contain(|| {
        native.package.bind(staged, keys);
        native.copies = world.host.unpack(&native.package)?;
        copies.show(&*native.copies);
        Ok(())
    })
}

/// Despawns the entities that a package has spawned, before any observer has heard of them.
#[ffi]
pub fn ferrecs_package_recall(native: &mut NativePackage, world: &mut NativeWorld) -> Code<Status> {
    contain(|| world.host.recall(&native.copies))
}

/// Frees a package.
#[ffi]
pub fn ferrecs_package_free(native: Owned<NativePackage>) {
    contain_value(|| drop(native));
}
