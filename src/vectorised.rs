/// Runs a kernel compiled for the widest vector instructions of this processor.
///
/// Mark the closure `#[inline(always)]`. The `FnOnce` bound matters: given to `pulp` directly, a
/// closure is called through a shim that is compiled for the baseline processor. Write its hot
/// loops with `for`: a release build may leave `for_each` or `fold` out of line, and then scalar.
#[inline(always)]
pub(crate) fn vectorised<R>(kernel: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(kernel)
}
