/* Emulated V4L2 webcams, for LD_PRELOAD. They need no kernel module, and they hide any real camera.
 *
 * $EMULATED_WEBCAMS/videoN links to a camera's folder, which stands for both /dev/videoN and its sysfs entry:
 *   modes             one "FOURCC WIDTH HEIGHT FPS" a line
 *   FOURCC-WxH.K      the frames of a mode, sent in turn from K = 0 and read afresh each time
 *   control-ID        the value of a control, with the id in hexadecimal
 *   stalled, busy     while one exists, reads block or the camera belongs to another program
 * Removing or changing the link unplugs the camera.
 *
 * The `v4l` crate sends its ioctls through syscall(). A device is a memfd, so mmap() and poll() need no help.
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/videodev2.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define REAL(name) ({ static __typeof__(&name) real; real ? real : (real = dlsym(RTLD_NEXT, #name)); })

enum { MAX_FDS = 4096, MAX_MODES = 32, BUFFERS = 4, BUFFER_SPAN = 64 << 20 };

struct mode { union { char text[8]; __u32 code; } format; __u32 width, height, fps; };

struct camera {
    char link[PATH_MAX], folder[PATH_MAX];
    struct mode modes[MAX_MODES], mode;
    unsigned mode_count, sent, next_frame;
};

static struct camera *cameras[MAX_FDS];

static const struct { __u32 id, type, maximum; } controls[] = {
    {V4L2_CID_EXPOSURE_AUTO, V4L2_CTRL_TYPE_MENU, 3},
    {V4L2_CID_EXPOSURE_ABSOLUTE, V4L2_CTRL_TYPE_INTEGER, 2047},
    {V4L2_CID_FOCUS_ABSOLUTE, V4L2_CTRL_TYPE_INTEGER, 250},
    {V4L2_CID_FOCUS_AUTO, V4L2_CTRL_TYPE_BOOLEAN, 1},
};

static const char *root(void) { return getenv("EMULATED_WEBCAMS") ?: "/nonexistent"; }

/* The path of a file in the camera's folder, good until the next call on this thread. */
static const char *file(const struct camera *camera, const char *format, ...) {
    static __thread char path[2 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path + sprintf(path, "%s/", camera->folder), PATH_MAX, format, arguments);
    va_end(arguments);
    return path;
}

static int exists(const char *path) { return access(path, F_OK) == 0; }

static int plugged_in(const struct camera *camera) {
    char folder[PATH_MAX];
    return realpath(camera->link, folder) && strcmp(folder, camera->folder) == 0;
}

static const char *frame_file(const struct camera *camera, unsigned number) {
    const struct mode *mode = &camera->mode;
    return file(camera, "%s-%ux%u.%u", mode->format.text, mode->width, mode->height, number);
}

/* A compressed frame fills only the start of its buffer, as with a real driver. */
static __u32 buffer_length(const struct camera *camera) {
    struct stat frame;
    if (camera->mode.format.code != V4L2_PIX_FMT_MJPEG && stat(frame_file(camera, 0), &frame) == 0) return frame.st_size;
    return camera->mode.width * camera->mode.height * 2;
}

/* The nth mode of a format, and of a size unless the width is 0. */
static const struct mode *find_mode(const struct camera *camera, __u32 format, __u32 width, __u32 height, __u32 nth) {
    for (const struct mode *mode = camera->modes; mode < camera->modes + camera->mode_count; mode++) {
        int sized = width == 0 || (mode->width == width && mode->height == height);
        if (mode->format.code == format && sized && nth-- == 0) return mode;
    }
    return NULL;
}

static int send_frame(struct camera *camera, int fd, struct v4l2_buffer *buffer) {
    do {
        usleep(1000000 / camera->mode.fps);
        if (!plugged_in(camera)) return ENODEV;
    } while (exists(file(camera, "stalled")));
    if (!exists(frame_file(camera, camera->next_frame))) camera->next_frame = 0;
    FILE *frame = fopen(frame_file(camera, camera->next_frame++), "rb");
    if (!frame) return EIO;
    buffer->sequence = camera->sent++;
    buffer->index = buffer->sequence % BUFFERS;
    buffer->length = buffer_length(camera);
    char *bytes = calloc(1, buffer->length);
    buffer->bytesused = fread(bytes, 1, buffer->length, frame);
    ssize_t written = pwrite(fd, bytes, buffer->length, (off_t)buffer->index * BUFFER_SPAN);
    free(bytes);
    fclose(frame);
    return written < 0 ? EIO : 0;
}

static int describe_control(const struct camera *camera, struct v4l2_query_ext_ctrl *query) {
    __u32 id = query->id & V4L2_CTRL_ID_MASK, next = query->id & V4L2_CTRL_FLAG_NEXT_CTRL;
    for (unsigned i = 0; i < sizeof controls / sizeof *controls; i++) {
        if ((next ? controls[i].id <= id : controls[i].id != id) || !exists(file(camera, "control-%x", controls[i].id))) continue;
        *query = (struct v4l2_query_ext_ctrl){controls[i].id, controls[i].type, .maximum = controls[i].maximum, .step = 1};
        return 0;
    }
    return EINVAL;
}

static int exchange_control(const struct camera *camera, struct v4l2_ext_control *control, int set) {
    FILE *stored = fopen(file(camera, "control-%x", control->id), "r+");
    if (!stored) return EINVAL;
    int value = control->value, done = set ? fprintf(stored, "%-8d", value) : fscanf(stored, "%d", &value);
    control->value = value;
    fclose(stored);
    return done > 0 ? 0 : EIO;
}

/* Answers an ioctl with 0 or an errno. */
static int answer(struct camera *camera, int fd, __u32 request, void *argument) {
    struct v4l2_fmtdesc *description = argument;
    struct v4l2_frmsizeenum *size = argument;
    struct v4l2_frmivalenum *interval = argument;
    struct v4l2_pix_format *format = &((struct v4l2_format *)argument)->fmt.pix;
    struct v4l2_fract *period = &((struct v4l2_streamparm *)argument)->parm.capture.timeperframe;
    struct v4l2_buffer *buffer = argument;
    const struct mode *mode;
    if (!plugged_in(camera)) return ENODEV;
    switch (request) {
    case VIDIOC_QUERYCAP:
        *(struct v4l2_capability *)argument =
            (struct v4l2_capability){"emulated", "Emulated", "usb", .device_caps = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING};
        return 0;
    case VIDIOC_ENUM_FMT:
        if (description->index >= camera->mode_count) return EINVAL;
        description->pixelformat = camera->modes[description->index].format.code;
        return 0;
    case VIDIOC_ENUM_FRAMESIZES:
        if (!(mode = find_mode(camera, size->pixel_format, 0, 0, size->index))) return EINVAL;
        size->type = V4L2_FRMSIZE_TYPE_DISCRETE;
        size->discrete = (struct v4l2_frmsize_discrete){mode->width, mode->height};
        return 0;
    case VIDIOC_ENUM_FRAMEINTERVALS:
        if (!(mode = find_mode(camera, interval->pixel_format, interval->width, interval->height, interval->index))) return EINVAL;
        interval->type = V4L2_FRMIVAL_TYPE_DISCRETE;
        interval->discrete = (struct v4l2_fract){1, mode->fps};
        return 0;
    case VIDIOC_S_FMT:
        if (exists(file(camera, "busy"))) return EBUSY;
        if ((mode = find_mode(camera, format->pixelformat, format->width, format->height, 0))) camera->mode = *mode;
        /* fall through */
    case VIDIOC_G_FMT:
        *format = (struct v4l2_pix_format){camera->mode.width, camera->mode.height, camera->mode.format.code, V4L2_FIELD_NONE};
        return 0;
    case VIDIOC_S_PARM:
        camera->mode.fps = period->denominator;
        /* fall through */
    case VIDIOC_G_PARM:
        *period = (struct v4l2_fract){1, camera->mode.fps};
        return 0;
    case VIDIOC_REQBUFS:
        return exists(file(camera, "busy")) ? EBUSY : ftruncate(fd, (off_t)BUFFERS * BUFFER_SPAN) ? errno : 0;
    case VIDIOC_QUERYBUF:
        buffer->length = buffer_length(camera);
        buffer->m.offset = buffer->index * BUFFER_SPAN;
        return 0;
    case VIDIOC_QBUF: case VIDIOC_STREAMON: case VIDIOC_STREAMOFF:
        return 0;
    case VIDIOC_DQBUF:
        return send_frame(camera, fd, buffer);
    case VIDIOC_QUERY_EXT_CTRL:
        return describe_control(camera, argument);
    case VIDIOC_G_EXT_CTRLS: case VIDIOC_S_EXT_CTRLS:
        return exchange_control(camera, ((struct v4l2_ext_controls *)argument)->controls, request == VIDIOC_S_EXT_CTRLS);
    default:
        return EINVAL;
    }
}

static int open_camera(const char *node) {
    struct camera camera = {0};
    snprintf(camera.link, PATH_MAX, "%s/%s", root(), node);
    FILE *list = realpath(camera.link, camera.folder) ? fopen(file(&camera, "modes"), "r") : NULL;
    if (!list) return -1;
    for (struct mode *mode = camera.modes; camera.mode_count < MAX_MODES; mode++, camera.mode_count++) {
        if (fscanf(list, "%4s %u %u %u", mode->format.text, &mode->width, &mode->height, &mode->fps) != 4) break;
    }
    fclose(list);
    camera.mode = camera.modes[0];
    int fd = memfd_create(node, MFD_CLOEXEC);
    if (fd >= 0 && fd < MAX_FDS) cameras[fd] = memcpy(malloc(sizeof camera), &camera, sizeof camera);
    return fd;
}

int open64(const char *path, int flags, ...) {
    static const char sysfs[] = "/sys/class/video4linux/";
    char moved[PATH_MAX];
    va_list arguments;
    va_start(arguments, flags);
    mode_t permissions = va_arg(arguments, mode_t);
    va_end(arguments);
    if (strncmp(path, "/dev/video", strlen("/dev/video")) == 0) return open_camera(path + strlen("/dev/"));
    if (strncmp(path, sysfs, strlen(sysfs)) == 0) {
        snprintf(moved, sizeof moved, "%s/%s", root(), path + strlen(sysfs));
        path = moved;
    }
    return REAL(open64)(path, flags, permissions);
}

int open(const char *path, int flags, ...) __attribute__((alias("open64")));

DIR *opendir(const char *path) { return REAL(opendir)(strcmp(path, "/dev") == 0 ? root() : path); }

int close(int fd) {
    if (fd >= 0 && fd < MAX_FDS && cameras[fd]) {
        free(cameras[fd]);
        cameras[fd] = NULL;
    }
    return REAL(close)(fd);
}

long syscall(long number, ...) {
    long a[6];
    va_list arguments;
    va_start(arguments, number);
    for (int i = 0; i < 6; i++) a[i] = va_arg(arguments, long);
    va_end(arguments);
    unsigned fd = a[0];
    if (number != SYS_ioctl || fd >= MAX_FDS || !cameras[fd]) return REAL(syscall)(number, a[0], a[1], a[2], a[3], a[4], a[5]);
    return (errno = answer(cameras[fd], fd, a[1], (void *)a[2])) ? -1 : 0;
}
