def as_torch(twin, parameters):
    import torch

    twin.load_state_dict(
        {k: torch.from_numpy(v.T.copy()) for k, v in parameters.items() if k in twin.state_dict()}
    )
    return lambda batch: (
        twin.eval()({k: torch.as_tensor(v) for k, v in batch.items()})[0].detach().numpy()
    )
