/** Why a page was not saved. `reason` is the heading that it is counted under. */
export class Skip extends Error {
  constructor(
    readonly reason: string,
    /** Whether another try may work. */
    readonly isTemporary = false,
  ) {
    super(reason);
  }
}
