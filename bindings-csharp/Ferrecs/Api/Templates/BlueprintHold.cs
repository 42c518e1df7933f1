namespace Ferrecs.Api;

/// <summary>
/// A template's hold on its blueprint, which ends when the template is disposed or consumed by Needs.
/// </summary>
internal struct BlueprintHold(Blueprint blueprint)
{
    private Blueprint? _blueprint = blueprint;
    private bool _consumed;

    public readonly Blueprint Value => _blueprint ?? throw new ObjectDisposedException(
        nameof(EntityTemplate), _consumed
            ? "Needs has consumed this template. Use the one that it returned."
            : "The template is disposed. Start a new one.");

    public Blueprint PassOn<T>(Match needed)
    {
        Blueprint passed = Value.Need<T>(needed);
        (_blueprint, _consumed) = (null, true);
        return passed;
    }

    public void Release()
    {
        if (!_consumed)
        {
            _ = Value;
            _blueprint = null;
        }
    }
}
