"""The assembly core: limb arithmetic over virtual registers, allocation and printing."""
