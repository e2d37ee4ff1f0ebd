/// Runs a kernel compiled for the widest vector instructions of this processor.
///
/// Mark the closure `#[inline(always)]`. The `FnOnce` bound matters: given to `pulp` directly, a
/// closure is called through a shim that is compiled for the baseline processor.
#[inline(always)]
pub(crate) fn vectorised<R>(kernel: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(kernel)
}
