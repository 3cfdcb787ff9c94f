/* Emulated V4L2 webcams, for LD_PRELOAD. They need no kernel module, and they hide any real camera.
 *
 * They are as strict as Linux's uvcvideo: a camera keeps its mode from one program to the next, a new format resets the
 * rate, and whoever holds its buffers owns it.
 *
 * $EMULATED_WEBCAMS/videoN links to a camera's folder, which stands for both /dev/videoN and its sysfs entry:
 *   modes             one "FOURCC WIDTH HEIGHT SECONDS/FRAMES" a line; the first of a size has its default rate
 *   mode              the one that it is in, written alike; the first of them if there is no such file
 *   started           a line for each time that it has started to stream, with the mode
 *   FOURCC-WxH.K      the frames of a mode, sent in turn from K = 0 and read afresh each time
 *   control-ID        the value of a control, with the id in hexadecimal
 *   bandwidth         the most pixels that its USB bus has room for in a frame
 *   stalled, busy     while one exists, reads block or the camera belongs to another program
 *   forbidden         while it exists, the camera may not be opened
 *   crash             the next read removes it, and aborts the reader
 * Removing or changing the link unplugs the camera.
 *
 * The `v4l` crate sends its ioctls through syscall(), and ffmpeg through ioctl(). A device is a memfd, so mmap() and
 * poll() need no help.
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
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define REAL(name) ({ static __typeof__(&name) real; real ? real : (real = dlsym(RTLD_NEXT, #name)); })

enum { MAX_FDS = 4096, MAX_MODES = 32, BUFFERS = 4, BUFFER_SPAN = 64 << 20, PROBE_MICROSECONDS = 20000 };
/* UVC 1.5's region of interest, which is of a type that older programs do not know. */
enum { REGION_OF_INTEREST = 0x009a1901, TYPE_RECTANGLE = 0x0107 };

struct mode { union { char text[8]; __u32 code; } format; __u32 width, height; struct v4l2_fract interval; };

/* One open file of a camera. */
struct camera {
    char link[PATH_MAX], folder[PATH_MAX];
    struct mode modes[MAX_MODES], mode;
    unsigned mode_count, sent, next_frame;
    /* While it has the buffers, it holds a lock on this file, which ends with its process. */
    FILE *ownership;
    int is_streaming;
};

static struct camera *cameras[MAX_FDS];

/* In the order of their ids. A level can be set only while its switch is in the position for manual. */
static const struct control { __u32 id, type, maximum, switch_id; int manual; } controls[] = {
    {V4L2_CID_AUTO_WHITE_BALANCE, V4L2_CTRL_TYPE_BOOLEAN, 1},
    {V4L2_CID_POWER_LINE_FREQUENCY, V4L2_CTRL_TYPE_MENU, 2},
    {V4L2_CID_WHITE_BALANCE_TEMPERATURE, V4L2_CTRL_TYPE_INTEGER, 6500, V4L2_CID_AUTO_WHITE_BALANCE, 0},
    {V4L2_CID_EXPOSURE_AUTO, V4L2_CTRL_TYPE_MENU, 3},
    {V4L2_CID_EXPOSURE_ABSOLUTE, V4L2_CTRL_TYPE_INTEGER, 2047, V4L2_CID_EXPOSURE_AUTO, V4L2_EXPOSURE_MANUAL},
    {V4L2_CID_EXPOSURE_AUTO_PRIORITY, V4L2_CTRL_TYPE_BOOLEAN, 1},
    {V4L2_CID_FOCUS_ABSOLUTE, V4L2_CTRL_TYPE_INTEGER, 250, V4L2_CID_FOCUS_AUTO, 0},
    {V4L2_CID_FOCUS_AUTO, V4L2_CTRL_TYPE_BOOLEAN, 1},
    {REGION_OF_INTEREST, TYPE_RECTANGLE, 0},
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

static int read_number(const char *path, int *number) {
    FILE *stored = fopen(path, "re");
    int is_read = stored && fscanf(stored, "%d", number) == 1;
    if (stored) fclose(stored);
    return is_read;
}

static int read_mode(FILE *list, struct mode *mode) {
    struct v4l2_fract *interval = &mode->interval;
    return fscanf(list, "%4s %u %u %u/%u", mode->format.text, &mode->width, &mode->height, &interval->numerator,
                  &interval->denominator) == 5;
}

static void write_mode(const char *path, const char *how, const struct mode *mode) {
    FILE *list = fopen(path, how);
    if (!list) return;
    fprintf(list, "%s %u %u %u/%u\n", mode->format.text, mode->width, mode->height, mode->interval.numerator,
            mode->interval.denominator);
    fclose(list);
}

static void load_mode(struct camera *camera) {
    FILE *stored = fopen(file(camera, "mode"), "re");
    if (!stored || !read_mode(stored, &camera->mode)) camera->mode = camera->modes[0];
    if (stored) fclose(stored);
}

static void set_mode(struct camera *camera, const struct mode *mode) {
    char draft[2 * PATH_MAX];
    camera->mode = *mode;
    write_mode(strcpy(draft, file(camera, "mode-%d", getpid())), "we", mode);
    rename(draft, file(camera, "mode"));
}

static int plugged_in(const struct camera *camera) {
    char folder[PATH_MAX];
    return realpath(camera->link, folder) && strcmp(folder, camera->folder) == 0;
}

/* The lock that goes with the buffers, unless another file has it. */
static FILE *claim(const struct camera *camera) {
    FILE *lock = exists(file(camera, "busy")) ? NULL : fopen(file(camera, "ownership"), "ae");
    if (!lock || flock(fileno(lock), LOCK_EX | LOCK_NB) == 0) return lock;
    fclose(lock);
    return NULL;
}

static int has_owner(const struct camera *camera) {
    FILE *lock = claim(camera);
    return !lock || fclose(lock);
}

static int request_buffers(struct camera *camera, int fd, struct v4l2_requestbuffers *request) {
    if (camera->is_streaming) return EBUSY;
    if (request->count == 0) {
        if (camera->ownership) fclose(camera->ownership);
        camera->ownership = NULL;
        return 0;
    }
    if (!camera->ownership && !(camera->ownership = claim(camera))) return EBUSY;
    request->count = BUFFERS;
    return ftruncate(fd, (off_t)BUFFERS * BUFFER_SPAN) ? errno : 0;
}

static int start_streaming(struct camera *camera) {
    int room;
    if (read_number(file(camera, "bandwidth"), &room) && camera->mode.width * camera->mode.height > room) return ENOSPC;
    write_mode(file(camera, "started"), "ae", &camera->mode);
    camera->is_streaming = 1;
    return 0;
}

static const char *frame_file(const struct camera *camera, unsigned number) {
    const struct mode *mode = &camera->mode;
    return file(camera, "%s-%ux%u.%u", mode->format.text, mode->width, mode->height, number);
}

/* A compressed frame fills only the start of its buffer, as with a real driver. */
static __u32 buffer_length(const struct camera *camera) {
    struct stat frame;
    __u32 code = camera->mode.format.code;
    if (code != V4L2_PIX_FMT_MJPEG && code != V4L2_PIX_FMT_H264 && stat(frame_file(camera, 0), &frame) == 0) return frame.st_size;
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

static double distance(struct v4l2_fract one, struct v4l2_fract other) {
    return __builtin_fabs((double)one.numerator / one.denominator - (double)other.numerator / other.denominator);
}

static void set_nearest_interval(struct camera *camera, struct v4l2_fract wanted) {
    struct mode nearest = camera->mode;
    const struct mode *mode;
    for (__u32 nth = 0; (mode = find_mode(camera, nearest.format.code, nearest.width, nearest.height, nth)); nth++) {
        if (distance(mode->interval, wanted) < distance(nearest.interval, wanted)) nearest = *mode;
    }
    set_mode(camera, &nearest);
}

static int send_frame(struct camera *camera, int fd, struct v4l2_buffer *buffer) {
    if (!camera->is_streaming) return EINVAL;
    do {
        usleep(1e6 * camera->mode.interval.numerator / camera->mode.interval.denominator);
        if (!plugged_in(camera)) return ENODEV;
    } while (exists(file(camera, "stalled")));
    if (unlink(file(camera, "crash")) == 0) abort();
    if (!exists(frame_file(camera, camera->next_frame))) camera->next_frame = 0;
    FILE *frame = fopen(frame_file(camera, camera->next_frame++), "rbe");
    if (!frame) return EIO;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    buffer->timestamp = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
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

/* The control with this id, or the next after it. Every camera has the region of interest. */
static const struct control *find_control(const struct camera *camera, __u32 id, int next) {
    for (const struct control *control = controls; control < controls + sizeof controls / sizeof *controls; control++) {
        int is_there = control->id == REGION_OF_INTEREST || exists(file(camera, "control-%x", control->id));
        if (is_there && (next ? control->id > id : control->id == id)) return control;
    }
    return NULL;
}

static int describe_control(const struct camera *camera, struct v4l2_query_ext_ctrl *query) {
    const struct control *control = find_control(camera, query->id & V4L2_CTRL_ID_MASK, query->id & V4L2_CTRL_FLAG_NEXT_CTRL);
    if (!control) return EINVAL;
    *query = (struct v4l2_query_ext_ctrl){control->id, control->type, .maximum = control->maximum, .step = 1};
    return 0;
}

static int exchange_control(const struct camera *camera, struct v4l2_ext_control *exchanged, int set) {
    const struct control *control = find_control(camera, exchanged->id, 0);
    int value = exchanged->value, position;
    if (!control) return EINVAL;
    if (!set) return read_number(file(camera, "control-%x", control->id), &value) ? (exchanged->value = value, 0) : EIO;
    if (read_number(file(camera, "control-%x", control->switch_id), &position) && position != control->manual) return EACCES;
    FILE *stored = fopen(file(camera, "control-%x", control->id), "r+e");
    if (!stored) return EIO;
    fprintf(stored, "%-8d", value);
    return fclose(stored) ? EIO : 0;
}

/* Answers an ioctl with 0 or an errno. */
static int answer(struct camera *camera, int fd, __u32 request, void *argument) {
    struct v4l2_fmtdesc *description = argument;
    struct v4l2_frmsizeenum *size = argument;
    struct v4l2_frmivalenum *interval = argument;
    struct v4l2_pix_format *format = &((struct v4l2_format *)argument)->fmt.pix;
    struct v4l2_captureparm *rate = &((struct v4l2_streamparm *)argument)->parm.capture;
    struct v4l2_buffer *buffer = argument;
    const __u32 abilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
    const struct mode *mode;
    if (!plugged_in(camera)) return ENODEV;
    load_mode(camera);
    switch (request) {
    case VIDIOC_QUERYCAP:
        *(struct v4l2_capability *)argument =
            (struct v4l2_capability){"emulated", "Emulated", "usb", .capabilities = abilities, .device_caps = abilities};
        return 0;
    case VIDIOC_G_INPUT: case VIDIOC_S_INPUT: case VIDIOC_ENUMINPUT:
        *(int *)argument = 0;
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
        interval->discrete = mode->interval;
        return 0;
    case VIDIOC_S_FMT:
        usleep(PROBE_MICROSECONDS);
        if (has_owner(camera)) return EBUSY;
        if ((mode = find_mode(camera, format->pixelformat, format->width, format->height, 0))) set_mode(camera, mode);
        /* fall through */
    case VIDIOC_G_FMT:
        *format = (struct v4l2_pix_format){camera->mode.width, camera->mode.height, camera->mode.format.code, V4L2_FIELD_NONE};
        return 0;
    case VIDIOC_S_PARM:
        if (camera->is_streaming || (!camera->ownership && has_owner(camera))) return EBUSY;
        set_nearest_interval(camera, rate->timeperframe);
        /* fall through */
    case VIDIOC_G_PARM:
        rate->capability = V4L2_CAP_TIMEPERFRAME;
        rate->timeperframe = camera->mode.interval;
        return 0;
    case VIDIOC_REQBUFS:
        return request_buffers(camera, fd, argument);
    case VIDIOC_QUERYBUF:
        buffer->length = buffer_length(camera);
        buffer->m.offset = buffer->index * BUFFER_SPAN;
        return 0;
    case VIDIOC_QBUF:
        return 0;
    case VIDIOC_STREAMON:
        return start_streaming(camera);
    case VIDIOC_STREAMOFF:
        return camera->is_streaming = 0;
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
    if (!realpath(camera.link, camera.folder)) return -1;
    if (exists(file(&camera, "forbidden"))) return errno = EACCES, -1;
    FILE *list = fopen(file(&camera, "modes"), "re");
    if (!list) return -1;
    while (camera.mode_count < MAX_MODES && read_mode(list, &camera.modes[camera.mode_count])) camera.mode_count++;
    fclose(list);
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

/* What a fortified program calls when it gives no permissions. */
int __open64_2(const char *path, int flags) { return open64(path, flags, 0); }

int __open_2(const char *path, int flags) { return open64(path, flags, 0); }

DIR *opendir(const char *path) { return REAL(opendir)(strcmp(path, "/dev") == 0 ? root() : path); }

int close(int fd) {
    if (fd >= 0 && fd < MAX_FDS && cameras[fd]) {
        if (cameras[fd]->ownership) fclose(cameras[fd]->ownership);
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

int ioctl(int fd, unsigned long request, ...) {
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    return syscall(SYS_ioctl, (long)fd, request, argument);
}
