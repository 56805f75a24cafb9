import os
def openvino():
    os.environ["OPENVINO_TELEMETRY_OPTOUT"]="1"
    import openvino as ov
    return ov
WEIGHTS_FORMAT="1"
